version: 1
name: shop

connections:
  SNOWFLAKE:
    type: snowflake
    account: acme-prod
    user: SNOWMELT
    role: SNOWMELT
    warehouse: SNOWMELT
    database: SHOP
    storage_integration: SNOWMELT_GCS
    private_key: secret:projects/acme-data/secrets/snowmelt-shop-snowflake-key/versions/latest
  BIGQUERY:
    type: bigquery
    project: acme-data
    location: EU
    allowed_locations: [EU, europe-west4]
    topic_prefix: snowmelt-shop-

buckets:
  staging: acme-shop-staging
  log: acme-shop-log
  incoming: acme-shop-incoming

tables:
  - PUBLIC.*

incoming:
  clicks: {target: raw.clicks}

cutover:
  pointer: secret:projects/acme-data/secrets/warehouse-pointer
  own_principals:
    - serviceAccount:unload-orchestrator-8d9001d3@acme-data.iam.gserviceaccount.com
    - serviceAccount:cdc-applier-8d9001d3@acme-data.iam.gserviceaccount.com
