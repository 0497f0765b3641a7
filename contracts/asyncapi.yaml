asyncapi: 3.0.0
info:
  title: Snowmelt
  version: 0.1.0
  description: >
    Every message is a CloudEvent in structured JSON form, delivered at least once and in any order.
    A topic's name is its address after the migration's topic_prefix.
defaultContentType: application/cloudevents+json

channels:
  commands:
    address: commands
    messages:
      command: {$ref: '#/components/messages/command'}
      commandAccepted: {$ref: '#/components/messages/commandAccepted'}
      commandRejected: {$ref: '#/components/messages/commandRejected'}
      tick: {$ref: '#/components/messages/tick'}
  batches:
    address: batches
    messages:
      workPending: {$ref: '#/components/messages/workPending'}
      batchLoaded: {$ref: '#/components/messages/batchLoaded'}
      batchApplied: {$ref: '#/components/messages/batchApplied'}
      tableRefused: {$ref: '#/components/messages/tableRefused'}
      filesApplied: {$ref: '#/components/messages/filesApplied'}
      fileRejected: {$ref: '#/components/messages/fileRejected'}
  reconcile:
    address: reconcile
    messages:
      reconcileCompleted: {$ref: '#/components/messages/reconcileCompleted'}
      thresholdBreached: {$ref: '#/components/messages/thresholdBreached'}
  cutover:
    address: cutover
    messages:
      cutoverChanged: {$ref: '#/components/messages/cutoverChanged'}
      cutoverAlert: {$ref: '#/components/messages/cutoverAlert'}
  dead-letters:
    address: dead-letters
    description: Also has the messages of any type that Pub/Sub has given up delivering.
    messages:
      messageRejected: {$ref: '#/components/messages/messageRejected'}
  staged-files:
    address: staged-files
    description: Cloud Storage's own OBJECT_FINALIZE notifications for the staging and incoming buckets.

operations:
  unload-orchestrator.commands: {action: receive, channel: {$ref: '#/channels/commands'}}
  unload-orchestrator.batches: {action: receive, channel: {$ref: '#/channels/batches'}}
  gcs-loader.commands: {action: receive, channel: {$ref: '#/channels/commands'}}
  gcs-loader.batches: {action: receive, channel: {$ref: '#/channels/batches'}}
  gcs-loader.staged-files: {action: receive, channel: {$ref: '#/channels/staged-files'}}
  cdc-applier.commands: {action: receive, channel: {$ref: '#/channels/commands'}}
  cdc-applier.batches: {action: receive, channel: {$ref: '#/channels/batches'}}
  reconciler.commands: {action: receive, channel: {$ref: '#/channels/commands'}}
  reconciler.batches: {action: receive, channel: {$ref: '#/channels/batches'}}
  reconciler.dead-letters: {action: receive, channel: {$ref: '#/channels/dead-letters'}}
  cutover-coordinator.commands: {action: receive, channel: {$ref: '#/channels/commands'}}
  cutover-coordinator.batches: {action: receive, channel: {$ref: '#/channels/batches'}}
  cutover-coordinator.reconcile: {action: receive, channel: {$ref: '#/channels/reconcile'}}
  publish.commands: {action: send, channel: {$ref: '#/channels/commands'}}
  publish.batches: {action: send, channel: {$ref: '#/channels/batches'}}
  publish.reconcile: {action: send, channel: {$ref: '#/channels/reconcile'}}
  publish.cutover: {action: send, channel: {$ref: '#/channels/cutover'}}
  publish.dead-letters: {action: send, channel: {$ref: '#/channels/dead-letters'}}

components:
  schemas:
    attributes:
      type: object
      description: Pub/Sub attributes to filter on. Snowmelt sets them, and needs none on a command.
      properties:
        migration: {type: string}
        type: {type: string}
        table: {type: string}
        verdict: {type: string}
        service: {type: string, description: The one that a work.pending is for.}
        publisher: {type: string}
        traceparent: {type: string, description: W3C trace context.}
  messages:
    command:
      name: command
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: command}
              data: {$ref: src/main/resources/schemas/events/command.json}
    commandAccepted:
      name: command.accepted
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: command.accepted}
              data: {$ref: src/main/resources/schemas/events/command.accepted.json}
    commandRejected:
      name: command.rejected
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: command.rejected}
              data: {$ref: src/main/resources/schemas/events/command.rejected.json}
    tick:
      name: tick
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: tick}
              data: {$ref: src/main/resources/schemas/events/tick.json}
    workPending:
      name: work.pending
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: work.pending}
              data: {$ref: src/main/resources/schemas/events/work.pending.json}
    batchLoaded:
      name: batch.loaded
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: batch.loaded}
              data: {$ref: src/main/resources/schemas/events/batch.loaded.json}
    batchApplied:
      name: batch.applied
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: batch.applied}
              data: {$ref: src/main/resources/schemas/events/batch.applied.json}
    tableRefused:
      name: table.refused
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: table.refused}
              data: {$ref: src/main/resources/schemas/events/table.refused.json}
    reconcileCompleted:
      name: reconcile.completed
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: reconcile.completed}
              data: {$ref: src/main/resources/schemas/events/reconcile.completed.json}
    cutoverChanged:
      name: cutover.changed
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: cutover.changed}
              data: {$ref: src/main/resources/schemas/events/cutover.changed.json}
    cutoverAlert:
      name: cutover.alert
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: cutover.alert}
              data: {$ref: src/main/resources/schemas/events/cutover.alert.json}
    messageRejected:
      name: message.rejected
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: message.rejected}
              data: {$ref: src/main/resources/schemas/events/message.rejected.json}
    thresholdBreached:
      name: threshold.breached
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: threshold.breached}
              data: {$ref: src/main/resources/schemas/events/threshold.breached.json}
    filesApplied:
      name: files.applied
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: files.applied}
              data: {$ref: src/main/resources/schemas/events/files.applied.json}
    fileRejected:
      name: file.rejected
      headers: {$ref: '#/components/schemas/attributes'}
      payload:
        allOf:
          - $ref: src/main/resources/schemas/events/envelope.json
          - properties:
              type: {const: file.rejected}
              data: {$ref: src/main/resources/schemas/events/file.rejected.json}
