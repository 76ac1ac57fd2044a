# What do prepared statements save in sysbench's read-only test, with short and long ranges? Needs sysbench 1.x on PATH.
# A value such as :range_size stands for that dimension of the grid.
experiment: sysbench-prepared
install: auto
sysbench: [oltp_read_only, "--range-size=:range_size"]
duration: 10s
repeats: auto
budget: 10m
grid:
  scale: 1
  clients: 4
  range_size: [10, 1000]
before_run: [prewarm]
variants:
  unprepared: {sysbench: [--db-ps-mode=disable]}
  prepared: {sysbench: [--db-ps-mode=auto]}
