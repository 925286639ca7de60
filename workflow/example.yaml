# The build without a window, at a path that every node can read.
crownshy: crownshy
# A folder that every node can write.
out: spacing
# What follows `crownshy sweep`, one argument to a line.
arguments:
  - soybean-field
  - --vary
  - plantings.0.layout.row_spacing_m=0.19,0.38,0.76
  - --replicates
  - 2
# For each run.
mem_mb: 1000
runtime_minutes: 30
