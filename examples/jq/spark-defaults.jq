# The advised settings, as lines for spark-defaults.conf or --properties-file.
#   jobdoc spark APP --json | jq -r -f spark-defaults.jq
.fix_conf | to_entries[] | "\(.key) \(.value)"
