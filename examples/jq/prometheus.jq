# The latest run of each job in Prometheus's text format, for a Pushgateway or node_exporter's textfile collector.
# What is unknown is left out, never written as 0.
#   jobdoc spark APP... --json | jq -r -s -f prometheus.jq
def quoted: "\"" + (gsub("(?<c>[\\\\\"])"; "\\\(.c)") | gsub("\n"; "\\n")) + "\"";
def level: . as $name | ["none", "low", "moderate", "severe", "critical"] | index($name);
def times($factor): if . == null then null else . * $factor end;

def gauge($name; $help; samples):
  "# HELP jobdoc_\($name) \($help)",
  "# TYPE jobdoc_\($name) gauge",
  (.[]
   | "engine=\(.engine | quoted),name=\(.name // .id // "" | quoted)" as $run
   | samples
   | select(.value != null)
   | "jobdoc_\($name){\($run)\(.labels // "")} \(.value)");

group_by([.engine, .name // .id])
| map(max_by(.started))
| gauge("succeeded"; "1 if the run succeeded."; {value: (if .outcome == "succeeded" then 1 else 0 end)}),
  gauge("duration_seconds"; "The length of the run."; {value: (.duration_ms | times(0.001))}),
  gauge("memory_held_byte_seconds"; "Memory held."; {value: (.resources.used_mb_seconds | times(1048576))}),
  gauge("memory_wasted_byte_seconds"; "Memory held and not used."; {value: (.resources.wasted_mb_seconds | times(1048576))}),
  gauge("severity"; "The worst finding, from 0 (none) to 4 (critical)."; {value: (.severity | level)}),
  gauge("finding_severity"; "The worst finding of each rule.";
        .findings | map(select(.silenced == null)) | group_by(.rule)[]
        | {labels: ",rule=\(.[0].rule | quoted)", value: (map(.severity | level) | max)})
