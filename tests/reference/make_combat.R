# Writes simulated input and sva::ComBat's output for it, which the ComBat tests compare with.
# Run in this directory, with Bioconductor's sva (Debian: r-bioc-sva):  Rscript make_combat.R
set.seed(1)
batch <- rep(c("a", "b", "c"), c(9, 6, 4))
n_features <- 40
shift <- matrix(rnorm(n_features * 3, rep(c(0, 1, -0.5), each = n_features)), n_features)
spread <- matrix(runif(n_features * 3, 0.5, 2), n_features)
own <- as.integer(factor(batch))
noise <- matrix(rnorm(n_features * length(batch)), n_features)
complete <- round(rnorm(n_features, 8, 2) + shift[, own] + spread[, own] * noise, 3)
complete[1, batch == "b"] <- 5 # constant in one batch
gaps <- complete
gaps[cbind(2:21, sample(length(batch), 20, replace = TRUE))] <- NA

save_table <- function(values, name) {
  table <- data.frame(batch, round(t(values), 6))
  write.table(table, name, sep = "\t", quote = FALSE, row.names = FALSE)
}
save_table(complete, "combat_complete_input.tsv")
save_table(sva::ComBat(complete, batch), "combat_complete_sva.tsv")
save_table(gaps, "combat_gaps_input.tsv")
save_table(sva::ComBat(gaps, batch), "combat_gaps_sva.tsv")
