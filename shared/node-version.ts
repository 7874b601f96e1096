/** The versions of Node that the CLI runs on. */

export const oldestNode = '22.19'

/** Gates and `verify` use no index. Node 23 got the rest of `node:sqlite` in 23.11. This is also an ERE, for `grep -E`. */
export const nodeRunsGates = /^(22\.(19|[2-9][0-9])\.|23\.1[1-9]\.|(2[4-9]|[3-9][0-9])\.)/
