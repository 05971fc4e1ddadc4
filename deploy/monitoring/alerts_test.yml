# Run with: promtool test rules alerts_test.yml
# Each alert is quiet while all is well or the trouble is brief, and then fires.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: SuperServerDown
    interval: 1m
    input_series:
      - {series: 'up{job="superserver", instance="a"}', values: 1x10 0x20}
    alert_rule_test:
      - {alertname: SuperServerDown, eval_time: 11m}
      - alertname: SuperServerDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: superserver, instance: a}
            exp_annotations: {summary: "The server does not answer."}

  - name: SuperServerZoneStuck
    interval: 15s
    input_series:
      - {series: 'superserver_zone_ticks_total{job="superserver", instance="a", zone="town"}', values: 0+300x40 12000x40}
      - {series: 'superserver_zone_ticks_total{job="superserver", instance="a", zone="forest"}', values: 0+300x80}
      - {series: 'superserver_database_up{job="superserver", instance="a"}', values: 1x80}
    alert_rule_test:
      - {alertname: SuperServerZoneStuck, eval_time: 10m}
      - alertname: SuperServerZoneStuck
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical, job: superserver, instance: a, zone: "town"}
            exp_annotations: {summary: "The zone town has stopped ticking."}

  - name: SuperServerDatabaseAway
    interval: 1m
    input_series:
      - {series: 'superserver_database_up{job="superserver", instance="a"}', values: 1x10 0x20}
    alert_rule_test:
      - {alertname: SuperServerDatabaseAway, eval_time: 11m}
      - alertname: SuperServerDatabaseAway
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: superserver, instance: a}
            exp_annotations: {summary: "The database does not answer, or takes no commits."}

  - name: SuperServerCertificateExpiring
    interval: 1m
    input_series:
      - {series: 'superserver_certificate_expiry_timestamp_seconds{job="superserver", instance="a"}', values: 1210500x30}
    alert_rule_test:
      - {alertname: SuperServerCertificateExpiring, eval_time: 14m}
      - alertname: SuperServerCertificateExpiring
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a}
            exp_annotations: {summary: "The certificate expires within 14 days."}

  - name: SuperServerNATSCertificateExpiring
    interval: 1m
    input_series:
      - {series: 'superserver_nats_certificate_expiry_timestamp_seconds{job="superserver", instance="a"}', values: 1210500x30}
    alert_rule_test:
      - {alertname: SuperServerNATSCertificateExpiring, eval_time: 14m}
      - alertname: SuperServerNATSCertificateExpiring
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a}
            exp_annotations: {summary: "NATS's certificate expires within 14 days."}

  - name: SuperServerCertificateAlmostExpired
    interval: 1m
    input_series:
      - {series: 'superserver_certificate_expiry_timestamp_seconds{job="superserver", instance="a"}', values: 173700x30}
    alert_rule_test:
      - {alertname: SuperServerCertificateAlmostExpired, eval_time: 14m}
      - alertname: SuperServerCertificateAlmostExpired
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical, job: superserver, instance: a}
            exp_annotations: {summary: "The certificate expires within 2 days, or has expired."}

  - name: SuperServerRestarting
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="superserver", instance="a"}', values: 1x5 2x5 3x5 4x10}
    alert_rule_test:
      - {alertname: SuperServerRestarting, eval_time: 15m}
      - alertname: SuperServerRestarting
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a}
            exp_annotations: {summary: "The server has restarted three times in half an hour."}

  - name: SuperServerZoneReloaded
    interval: 1m
    input_series:
      - {series: 'superserver_zone_reloads_total{job="superserver", instance="a"}', values: 0x10 1x20}
    alert_rule_test:
      - {alertname: SuperServerZoneReloaded, eval_time: 10m}
      - alertname: SuperServerZoneReloaded
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a}
            exp_annotations: {summary: "A zone ended its sessions and was read again from the database."}

  - name: SuperServerTicksSlow
    interval: 1m
    input_series:
      - {series: 'superserver_zone_ticks_total{job="superserver", instance="a", zone="town"}', values: 0+1200x10 12600+600x20}
      - {series: 'superserver_zone_ticks_total{job="superserver", instance="a", zone="forest"}', values: 0+1200x30}
    alert_rule_test:
      - {alertname: SuperServerTicksSlow, eval_time: 14m}
      - alertname: SuperServerTicksSlow
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a, zone: "town"}
            exp_annotations: {summary: "The zone town ticks fewer than 18 times a second."}

  - name: An instance is stuck
    interval: 1m
    input_series:
      - {series: 'superserver_instance_tick_age_seconds{job="superserver", instance="a", zone="crypt"}', values: 0.05x10 30+60x10}
      - {series: 'superserver_instance_tick_age_seconds{job="superserver", instance="a", zone="house"}', values: 0x20}
      - {series: 'superserver_database_up{job="superserver", instance="a"}', values: 1x20}
    alert_rule_test:
      - {alertname: SuperServerZoneStuck, eval_time: 10m}
      - alertname: SuperServerZoneStuck
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical, job: superserver, instance: a, zone: "crypt"}
            exp_annotations: {summary: "The zone crypt has stopped ticking."}

  - name: SuperServerInstancesSlow
    interval: 1m
    input_series:
      - {series: 'superserver_instance_ticks_total{job="superserver", instance="a", zone="crypt"}', values: 0+12000x30}
      - {series: 'superserver_instance_ticks_missed_total{job="superserver", instance="a", zone="crypt"}', values: 0+100x10 3000+2000x20}
      - {series: 'superserver_instance_ticks_total{job="superserver", instance="a", zone="house"}', values: 500x30}
      - {series: 'superserver_instance_ticks_missed_total{job="superserver", instance="a", zone="house"}', values: 5x30}
    alert_rule_test:
      - {alertname: SuperServerInstancesSlow, eval_time: 14m}
      - alertname: SuperServerInstancesSlow
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a, zone: "crypt"}
            exp_annotations: {summary: "The instances of crypt miss more than one tick in ten."}

  - name: SuperServerInstancesRunningOut
    interval: 1m
    input_series:
      - {series: 'superserver_instances{job="superserver", instance="a", zone="crypt"}', values: 800x10 900x20}
      - {series: 'superserver_instances{job="superserver", instance="a", zone="house"}', values: 950x30}
      - {series: 'superserver_max_instances{job="superserver", instance="a"}', values: 2000x30}
    alert_rule_test:
      - {alertname: SuperServerInstancesRunningOut, eval_time: 14m}
      - alertname: SuperServerInstancesRunningOut
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a}
            exp_annotations: {summary: "Over 90% of the instances that the server allows are in use."}

  - name: SuperServerJobsFailing
    interval: 1m
    input_series:
      - {series: 'superserver_jobs_failing{job="superserver", instance="a", name="expire"}', values: 0 1x5 0x3 2x20}
      - {series: 'superserver_jobs_failing{job="superserver", instance="a", name="reset"}', values: 0x30}
    alert_rule_test:
      - {alertname: SuperServerJobsFailing, eval_time: 19m}
      - alertname: SuperServerJobsFailing
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a, name: "expire"}
            exp_annotations: {summary: "The job expire has been failing for 10 minutes."}

  - name: SuperServerVerdictsSlow
    interval: 1m
    input_series:
      - {series: 'superserver_verdict_seconds_bucket{job="superserver", instance="a", kind="other", le="0.25"}', values: 0+600x10 6000x20}
      - {series: 'superserver_verdict_seconds_bucket{job="superserver", instance="a", kind="other", le="1"}', values: 0+600x30}
      - {series: 'superserver_verdict_seconds_bucket{job="superserver", instance="a", kind="other", le="+Inf"}', values: 0+600x30}
    alert_rule_test:
      - {alertname: SuperServerVerdictsSlow, eval_time: 14m}
      - alertname: SuperServerVerdictsSlow
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a, kind: "other"}
            exp_annotations: {summary: "One verdict in a hundred (kind other) takes over 250 ms."}

  - name: SuperServerCommitsSlow
    interval: 1m
    input_series:
      - {series: 'superserver_commit_seconds_bucket{job="superserver", instance="a", le="0.25"}', values: 0+600x10 6000x20}
      - {series: 'superserver_commit_seconds_bucket{job="superserver", instance="a", le="1"}', values: 0+600x30}
      - {series: 'superserver_commit_seconds_bucket{job="superserver", instance="a", le="+Inf"}', values: 0+600x30}
    alert_rule_test:
      - {alertname: SuperServerCommitsSlow, eval_time: 19m}
      - alertname: SuperServerCommitsSlow
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a}
            exp_annotations: {summary: "One commit in a hundred takes over 250 ms."}

  - name: SuperServerOverloaded
    interval: 1m
    input_series:
      - {series: 'superserver_drops_total{job="superserver", instance="a", reason="handler_area"}', values: 0x10 5+5x20}
      - {series: 'superserver_drops_total{job="superserver", instance="a", reason="datagram_crc"}', values: 0+1000x30}
    alert_rule_test:
      - {alertname: SuperServerOverloaded, eval_time: 12m}
      - alertname: SuperServerOverloaded
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a, reason: "handler_area"}
            exp_annotations: {summary: "The server drops work as handler_area."}

  - name: SuperServerScriptErrors
    interval: 1m
    input_series:
      - {series: 'superserver_script_file_errors_total{job="superserver", instance="a", file="rules/shop.lua"}', values: 0x10 5+5x20}
      - {series: 'superserver_script_file_errors_total{job="superserver", instance="a", file="npcs/cat.lua"}', values: 0x12 1x18}
    alert_rule_test:
      - {alertname: SuperServerScriptErrors, eval_time: 10m}
      - alertname: SuperServerScriptErrors
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a, file: "rules/shop.lua"}
            exp_annotations: {summary: "rules/shop.lua has failed more than 10 times in 10 minutes."}

  - name: SuperServerPacketLoss
    interval: 1m
    input_series:
      - {series: 'superserver_loss_ratio{job="superserver", instance="a", percentile="50"}', values: 0.2x30}
      - {series: 'superserver_loss_ratio{job="superserver", instance="a", percentile="99"}', values: 0.5x30}
      - {series: 'superserver_sessions{job="superserver", instance="a"}', values: 3x10 50x20}
    alert_rule_test:
      - {alertname: SuperServerPacketLoss, eval_time: 14m}
      - alertname: SuperServerPacketLoss
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a, percentile: "50"}
            exp_annotations: {summary: "Half of the players lose more than 5% of their datagrams."}

  - name: SuperServerFull
    interval: 1m
    input_series:
      - {series: 'superserver_logins_total{job="superserver", instance="a", outcome="full"}', values: 0x10 5+5x20}
      - {series: 'superserver_logins_total{job="superserver", instance="a", outcome="password_login"}', values: 0+50x30}
    alert_rule_test:
      - {alertname: SuperServerFull, eval_time: 14m}
      - alertname: SuperServerFull
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a, outcome: "full"}
            exp_annotations: {summary: "Players are turned away because the server is full."}

  - name: SuperServerFilesRunningOut
    interval: 1m
    input_series:
      - {series: 'process_open_fds{job="superserver", instance="a"}', values: 500x10 900x20}
      - {series: 'process_max_fds{job="superserver", instance="a"}', values: 1024x30}
    alert_rule_test:
      - {alertname: SuperServerFilesRunningOut, eval_time: 14m}
      - alertname: SuperServerFilesRunningOut
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: a}
            exp_annotations: {summary: "The server uses over 80% of its file descriptors."}

  - name: SuperServerTwoManagers
    interval: 1m
    input_series:
      - {series: 'superserver_manager_active{job="superserver", instance="a"}', values: 1x5 0x3 1x10}
      - {series: 'superserver_manager_active{job="superserver", instance="b"}', values: 0x4 1x15}
      - {series: 'superserver_manager_active{job="another-world", instance="c"}', values: 1x20}
    alert_rule_test:
      - {alertname: SuperServerTwoManagers, eval_time: 4m}
      # A takeover, during which both were scraped as active once.
      - {alertname: SuperServerTwoManagers, eval_time: 5m}
      - {alertname: SuperServerTwoManagers, eval_time: 6m}
      - {alertname: SuperServerTwoManagers, eval_time: 10m}
      - alertname: SuperServerTwoManagers
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical, job: superserver}
            exp_annotations: {summary: "2 managers each report that they run the world."}

  - name: SuperServerNoManager
    interval: 1m
    input_series:
      - {series: 'superserver_nats_up{job="superserver", instance="gateway"}', values: 1x30}
      - {series: 'superserver_manager_active{job="superserver", instance="a"}', values: 1x4 stale}
      - {series: 'superserver_manager_active{job="superserver", instance="b"}', values: 0x5 1x4 0x4 1x4 stale}
    alert_rule_test:
      - {alertname: SuperServerNoManager, eval_time: 6m}
      - {alertname: SuperServerNoManager, eval_time: 11m}
      - alertname: SuperServerNoManager
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: superserver}
            exp_annotations: {summary: "No manager runs the world."}
      - {alertname: SuperServerNoManager, eval_time: 18m}
      # Now the gateway alone is left.
      - alertname: SuperServerNoManager
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical, job: superserver}
            exp_annotations: {summary: "No manager runs the world."}

  - name: SuperServerNATSAway
    interval: 1m
    input_series:
      - {series: 'superserver_nats_up{job="superserver", instance="a"}', values: 1x10 0x20}
      - {series: 'superserver_nats_up{job="superserver", instance="b"}', values: 1x30}
    alert_rule_test:
      - {alertname: SuperServerNATSAway, eval_time: 11m}
      - alertname: SuperServerNATSAway
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: superserver, instance: a}
            exp_annotations: {summary: "This gateway or manager cannot reach NATS."}

  - name: SuperServerGatewayUnlinked
    interval: 1m
    input_series:
      - {series: 'superserver_links{job="superserver", instance="gateway"}', values: 0x30}
      - {series: 'superserver_sessions{job="superserver", instance="gateway"}', values: 0x30}
      - {series: 'superserver_nats_up{job="superserver", instance="gateway"}', values: 0x4 1x25}
      - {series: 'superserver_manager_active{job="superserver", instance="a"}', values: 1x4 0x4 1x20}
      - {series: 'superserver_links{job="superserver", instance="standby"}', values: 0x30}
      - {series: 'superserver_nats_up{job="superserver", instance="standby"}', values: 1x30}
    alert_rule_test:
      - {alertname: SuperServerGatewayUnlinked, eval_time: 4m}
      - {alertname: SuperServerGatewayUnlinked, eval_time: 9m}
      - {alertname: SuperServerGatewayUnlinked, eval_time: 11m}
      - alertname: SuperServerGatewayUnlinked
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: superserver, instance: gateway}
            exp_annotations: {summary: "This gateway has no link to the manager, and takes no players."}

  - name: SuperServerLinksBreaking
    interval: 1m
    input_series:
      - {series: 'superserver_sessions{job="superserver", instance="gateway"}', values: 0x30}
      - {series: 'superserver_link_breaks_total{job="superserver", instance="gateway", reason="closed"}', values: 0+1x30}
      - {series: 'superserver_link_breaks_total{job="superserver", instance="gateway", reason="gap"}', values: 0x10 1 2x18}
      - {series: 'superserver_link_breaks_total{job="superserver", instance="gateway", reason="silence"}', values: 0x19 1x10}
      - {series: 'superserver_link_breaks_total{job="superserver", instance="manager", reason="silence"}', values: 0x10 8x20}
    alert_rule_test:
      - {alertname: SuperServerLinksBreaking, eval_time: 19m}
      - alertname: SuperServerLinksBreaking
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: superserver, instance: gateway}
            exp_annotations: {summary: "This gateway's link has broken three times in 15 minutes."}

  - name: A gateway, a standby and two handovers raise no alarm
    interval: 15s
    input_series:
      - {series: 'superserver_sessions{job="superserver", instance="gateway"}', values: 50x120}
      - {series: 'superserver_nats_up{job="superserver", instance="gateway"}', values: 1x120}
      - {series: 'superserver_links{job="superserver", instance="gateway"}', values: 1x39 0 1x11 0 1x67}
      - {series: 'superserver_link_breaks_total{job="superserver", instance="gateway", reason="gone"}', values: 0x39 1x12 2x67}
      - {series: 'superserver_manager_active{job="superserver", instance="a"}', values: 1x39 0x12 1x67}
      - {series: 'superserver_zone_ticks_total{job="superserver", instance="a", zone="town"}', values: 0+300x39 stale _x12 0+300x67}
      - {series: 'superserver_manager_active{job="superserver", instance="b"}', values: 0x40 1x10 0x68}
      - {series: 'superserver_zone_ticks_total{job="superserver", instance="b", zone="town"}', values: _x41 0+300x10 stale}
      - {series: 'superserver_database_up{job="superserver", instance="b"}', values: 1x120}
      - {series: 'superserver_nats_up{job="superserver", instance="b"}', values: 1x120}
      - {series: 'superserver_links{job="superserver", instance="b"}', values: 0x40 1x10 0x68}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}
