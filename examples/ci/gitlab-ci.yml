# Runs a Spark job, and shows each of jobdoc's checks as a test on the merge request.
# The runner needs spark-submit, jobdoc and a route to the cluster. Set JOBDOC_TOKEN as a masked variable.
orders:
  variables:
    JOBDOC_SPARK_SERVER: https://history.example.com:18480
    JOBDOC_FAIL_ON: severe
    JOBDOC_MAX_DURATION: 45m
    GATE_FORMAT: junit
  script:
    - ci/spark-gate.sh --master yarn jobs/orders.py > jobdoc.xml
  artifacts:
    when: always
    reports:
      junit: jobdoc.xml
