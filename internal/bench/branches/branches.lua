-- What `superserver bench --scenario branches` adds to its world. The other scenarios need a zone without a map.

event "bench_visit_branch" {
  args = { branch = "integer" },
  run = function(player, args) player:travel("branch", { instance = "branch:" .. args.branch }) end,
}
