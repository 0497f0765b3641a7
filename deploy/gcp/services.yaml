# What each service receives, and the rights that its calls need. Terraform deploys this, and the tests hold it to the
# AsyncAPI document, to the sandbox's triggers and to the calls that the services make.
#
#   receives   a filter for each topic
#   buckets    read; append, which cannot overwrite or delete; or write
#   datasets   read; write; or own, which also reads and changes grants
#   history    it lists the project's jobs, to see who else has written to a target
#   secrets    the sections of the migration file whose secrets it reads

java_options: -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms32m -Xmn16m -XX:MaxRAMPercentage=70

services:
  unload-orchestrator:
    receives:
      commands: NOT hasPrefix(attributes.type, "command.")
      batches: attributes.service = "unload-orchestrator" OR attributes.type = "batch.applied"
    publishes: [commands, batches, dead-letters]
    buckets: {log: append, staging: write}
    datasets: {work: write, target: write}
    history: false
    secrets: [connections]

  gcs-loader:
    receives:
      commands: NOT hasPrefix(attributes.type, "command.")
      batches: attributes.service = "gcs-loader"
      staged-files: ""
    publishes: [batches, dead-letters]
    buckets: {log: append, staging: write, incoming: read}
    datasets: {work: write, intake: write}
    history: false
    secrets: []

  cdc-applier:
    receives:
      commands: NOT hasPrefix(attributes.type, "command.")
      batches: attributes.service = "cdc-applier" OR attributes.type = "batch.loaded"
    publishes: [batches, dead-letters]
    buckets: {log: append, staging: append}
    datasets: {work: write, target: write}
    history: false
    secrets: []

  reconciler:
    receives:
      commands: NOT hasPrefix(attributes.type, "command.")
      batches: attributes.service = "reconciler" OR attributes.type = "batch.applied" OR attributes.type = "table.refused"
      dead-letters: attributes:CloudPubSubDeadLetterSourceSubscription
    publishes: [commands, batches, reconcile, dead-letters]
    buckets: {log: append, staging: write}
    datasets: {work: write, target: read, checked: read}
    history: true
    secrets: [connections, report]

  cutover-coordinator:
    receives:
      commands: NOT hasPrefix(attributes.type, "command.")
      batches: attributes.service = "cutover-coordinator" OR attributes.type = "batch.applied" OR attributes.type = "table.refused"
      reconcile: ""
    publishes: [commands, batches, cutover, dead-letters]
    buckets: {log: append, staging: write}
    datasets: {target: own, serving: own}
    history: false
    secrets: [connections, cutover]
