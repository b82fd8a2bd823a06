# Condenses test output: the ABI check's counts, then each family's cases grouped by their outcome.

/^ABI / { print "  " $0 }

/^test [a-e]_[a-z_]+::.* \.\.\. / {
    outcome = $0
    sub(/^.* \.\.\. /, "", outcome)
    if (outcome == "ok") outcome = "passed"
    sub(/^ignored/, "not run", outcome)
    split_at = index($2, "::")
    group = substr($2, 1, split_at - 1) ": " outcome
    if (!(group in cases)) order[++groups] = group
    cases[group] = cases[group] " " substr($2, split_at + 2)
}

END {
    for (i = 1; i <= groups; i++) {
        printf "  %s\n", order[i]
        count = split(cases[order[i]], names, " ")
        line = "     "
        for (n = 1; n <= count; n++) {
            if (length(line names[n]) > 115) { print line; line = "     " }
            line = line " " names[n]
        }
        print line
    }
}
