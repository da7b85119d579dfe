# The ten runs that held the most memory without using it.
#   jobdoc spark APP... --json | jq -s -f most-wasteful.jq
map(select(.resources.wasted_mb_seconds != null)
    | {id, name, wasted_gib_hours: (.resources.wasted_mb_seconds / 1024 / 3600), first_finding: .findings[0].rule})
| sort_by(-.wasted_gib_hours)
| .[:10]
