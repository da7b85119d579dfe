# One line for each finding that is not silenced.
#   jobdoc spark APP... --json | jq -r -f findings.jq
.id as $run
| .findings[]
| select(.silenced == null)
| [$run, .severity, .rule, .title]
| @tsv
