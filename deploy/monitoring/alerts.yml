# docs/monitoring.md says what to do for each alert. One job is one world.
groups:
  - name: superserver
    rules:
      - alert: SuperServerDown
        expr: up{job="superserver"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The server does not answer."

      - alert: SuperServerZoneStuck
        expr: |
          (rate(superserver_zone_ticks_total[1m]) == 0 or superserver_instance_tick_age_seconds > 10)
          and on (job, instance) superserver_database_up == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The zone {{ $labels.zone }} has stopped ticking."

      - alert: SuperServerDatabaseAway
        expr: superserver_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The database does not answer, or takes no commits."

      - alert: SuperServerCertificateExpiring
        expr: superserver_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: {severity: warning}
        annotations:
          summary: "The certificate expires within 14 days."

      - alert: SuperServerCertificateAlmostExpired
        expr: superserver_certificate_expiry_timestamp_seconds - time() < 2 * 86400
        labels: {severity: critical}
        annotations:
          summary: "The certificate expires within 2 days, or has expired."

      - alert: SuperServerRestarting
        expr: changes(process_start_time_seconds{job="superserver"}[30m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "The server has restarted three times in half an hour."

      - alert: SuperServerZoneReloaded
        expr: increase(superserver_zone_reloads_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A zone ended its sessions and was read again from the database."

      - alert: SuperServerTicksSlow
        # Well under `for`, since a manager that starts or stops leading seems slow for one window.
        expr: rate(superserver_zone_ticks_total[2m]) < 18
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The zone {{ $labels.zone }} ticks fewer than 18 times a second."

      - alert: SuperServerInstancesSlow
        # One tick missed for nine made is the 18 a second of the alert above.
        expr: 9 * rate(superserver_instance_ticks_missed_total[2m]) > rate(superserver_instance_ticks_total[2m])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The instances of {{ $labels.zone }} miss more than one tick in ten."

      - alert: SuperServerInstancesRunningOut
        expr: sum without (zone) (superserver_instances) > 0.9 * superserver_max_instances
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 90% of the instances that the server allows are in use."

      - alert: SuperServerJobsFailing
        expr: superserver_jobs_failing > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The job {{ $labels.name }} has been failing for 10 minutes."

      - alert: SuperServerVerdictsSlow
        expr: histogram_quantile(0.99, rate(superserver_verdict_seconds_bucket[5m])) > 0.25
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "One verdict in a hundred (kind {{ $labels.kind }}) takes over 250 ms."

      - alert: SuperServerCommitsSlow
        expr: histogram_quantile(0.99, rate(superserver_commit_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One commit in a hundred takes over 250 ms."

      - alert: SuperServerOverloaded
        expr: rate(superserver_drops_total{reason=~"datagram_queue|view_queue|event_zone_busy|message_zone_busy|handler_.+"}[2m]) > 0
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: "The server drops work as {{ $labels.reason }}."

      - alert: SuperServerScriptErrors
        expr: increase(superserver_script_file_errors_total[10m]) > 10
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.file }} has failed more than 10 times in 10 minutes."

      - alert: SuperServerPacketLoss
        expr: superserver_loss_ratio{percentile="50"} > 0.05 and on (job, instance) superserver_sessions >= 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Half of the players lose more than 5% of their datagrams."

      - alert: SuperServerFull
        expr: rate(superserver_logins_total{outcome="full"}[5m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Players are turned away because the server is full."

      - alert: SuperServerFilesRunningOut
        expr: process_open_fds{job="superserver"} / process_max_fds > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The server uses over 80% of its file descriptors."

  # `serve` has none of these metrics.
  - name: superserver-cluster
    rules:
      - alert: SuperServerNoManager
        expr: count by (job) (superserver_nats_up) unless on (job) superserver_manager_active == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No manager runs the world."

      - alert: SuperServerTwoManagers
        # Scrapes are not simultaneous, so a takeover can show two for a moment.
        expr: sum by (job) (superserver_manager_active) > 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} managers each report that they run the world."

      - alert: SuperServerNATSAway
        expr: superserver_nats_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "This gateway or manager cannot reach NATS."

      - alert: SuperServerNATSCertificateExpiring
        expr: superserver_nats_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: {severity: warning}
        annotations:
          summary: "NATS's certificate expires within 14 days."

      - alert: SuperServerGatewayUnlinked
        # The two alerts above have the other causes.
        expr: |
          superserver_links == 0 and superserver_sessions and superserver_nats_up == 1
          and on (job) superserver_manager_active == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "This gateway has no link to the manager, and takes no players."

      - alert: SuperServerLinksBreaking
        # Asked of gateways, whose one link a failover breaks once. A manager's all break together.
        expr: sum without (reason) (increase(superserver_link_breaks_total{reason!="closed"}[15m])) > 2.5 and superserver_sessions
        labels: {severity: warning}
        annotations:
          summary: "This gateway's link has broken three times in 15 minutes."
