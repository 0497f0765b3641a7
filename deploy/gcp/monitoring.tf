locals {
  our_lines = "resource.type=\"cloud_run_revision\" jsonPayload.migration=\"${local.name}\""
  runbook   = "${local.root}/docs/operations.md"

  # Each is a figure that the services log, with its chart's title and how a minute of it is summed up.
  metrics = {
    lag_seconds    = { title = "Lag of the table furthest behind (s)", show = "mean" }
    rows_applied   = { title = "Rows applied", show = "sum" }
    bytes_billed   = { title = "Bytes billed by applies and proofs", show = "sum" }
    verdicts       = { title = "Verdicts", show = "sum" }
    frozen_seconds = { title = "Time frozen (s)", show = "mean" }
    dead_letters   = { title = "Dead letters", show = "sum" }
  }
  metric_names = { for metric in keys(local.metrics) : metric => "${local.work_dataset}_${metric}" }
  increase = {
    for metric, name in local.metric_names : metric => {
      for part in ["sum", "count"] : part => "sum by (verdict) (increase(logging_googleapis_com:user_${name}_${part}{monitored_resource=\"cloud_run_revision\"}[$${__interval}]))"
    }
  }

  # Each key is a heading of the runbook.
  alerts = {
    "A table lags"                  = "jsonPayload.metric=\"lag_seconds\" jsonPayload.value>${var.lag_alert_seconds}"
    "A table differs"               = "jsonPayload.metric=\"verdicts\" jsonPayload.verdict=\"differs\""
    "There is a dead letter"        = "jsonPayload.metric=\"dead_letters\""
    "A stream is near staleness"    = "jsonPayload.metric=\"stream_seconds_left\""
    "A freeze is near its deadline" = "jsonPayload.metric=\"freeze_seconds_left\" jsonPayload.value<300"
    "A cutover needs a person"      = "jsonPayload.metric=\"cutover_alerts\""
    "No tick is handled"            = null
  }
}

resource "google_logging_metric" "metric" {
  for_each = local.metrics

  project          = local.project
  name             = local.metric_names[each.key]
  description      = each.value.title
  filter           = "${local.our_lines} jsonPayload.metric=\"${each.key}\""
  value_extractor  = "EXTRACT(jsonPayload.value)"
  label_extractors = { verdict = "EXTRACT(jsonPayload.verdict)" }
  depends_on       = [google_project_service.api]

  # The table is in the log line and is no label, since each of its values would be a billed time series.
  metric_descriptor {
    metric_kind = "DELTA"
    value_type  = "DISTRIBUTION"
    labels {
      key = "verdict"
    }
  }

  bucket_options {
    exponential_buckets {
      num_finite_buckets = 25
      growth_factor      = 4
      scale              = 1
    }
  }
}

resource "google_monitoring_dashboard" "migration" {
  project    = local.project
  depends_on = [google_logging_metric.metric]

  dashboard_json = jsonencode({
    displayName = "Snowmelt ${local.name}"
    labels      = { snowmelt = "" }
    gridLayout = {
      columns = "2"
      widgets = concat(
        [for metric, chart in local.metrics : {
          title = chart.title
          xyChart = { dataSets = [{
            plotType        = chart.show == "sum" ? "STACKED_BAR" : "LINE"
            timeSeriesQuery = { prometheusQuery = chart.show == "sum" ? local.increase[metric].sum : "${local.increase[metric].sum} / ${local.increase[metric].count}" }
          }] }
        }],
        [{ title = "Warnings and errors", logsPanel = { filter = "${local.our_lines} severity>=WARNING" } }],
      )
    }
  })
}

resource "google_monitoring_notification_channel" "email" {
  for_each = toset(var.alert_emails)

  project      = local.project
  display_name = "Snowmelt ${local.name}: ${each.key}"
  type         = "email"
  labels       = { email_address = each.key }
  user_labels  = local.labels
  depends_on   = [google_project_service.api]
}

resource "google_storage_bucket_object" "runbook" {
  bucket       = google_storage_bucket.source.name
  name         = "operations.md"
  source       = local.runbook
  content_type = "text/plain; charset=utf-8"
}

resource "google_storage_bucket_iam_member" "runbook" {
  for_each = toset(var.operators)

  bucket = google_storage_bucket.source.name
  role   = "roles/storage.objectViewer"
  member = each.key
}

resource "google_monitoring_alert_policy" "alert" {
  for_each = local.alerts

  project               = local.project
  display_name          = "Snowmelt ${local.name}: ${each.key}"
  combiner              = "OR"
  user_labels           = local.labels
  notification_channels = concat(var.notification_channels, [for channel in google_monitoring_notification_channel.email : channel.name])
  depends_on            = [google_logging_metric.metric]

  conditions {
    display_name = each.key

    dynamic "condition_matched_log" {
      for_each = compact([each.value])
      content {
        filter = "${local.our_lines} ${each.value}"
      }
    }

    dynamic "condition_absent" {
      for_each = each.value == null ? [1] : []
      content {
        filter   = "resource.type=\"cloud_run_revision\" AND metric.type=\"logging.googleapis.com/user/${local.metric_names.lag_seconds}\""
        duration = "900s"
        aggregations {
          alignment_period     = "300s"
          per_series_aligner   = "ALIGN_PERCENTILE_99"
          cross_series_reducer = "REDUCE_MAX"
        }
      }
    }
  }

  dynamic "alert_strategy" {
    for_each = compact([each.value])
    content {
      notification_rate_limit {
        period = "300s"
      }
    }
  }

  # The entry itself goes with the alert, so that nobody has to find it at night.
  documentation {
    mime_type = "text/markdown"
    content   = regex("(?s)\n### ${each.key}\n\n(.*?)\n\n#", file(local.runbook))[0]
    links {
      display_name = "Runbook: ${each.key}"
      url          = "https://storage.cloud.google.com/${google_storage_bucket.source.name}/${google_storage_bucket_object.runbook.name}#:~:text=${replace("%23 ${each.key}", " ", "%20")}"
    }
  }
}
