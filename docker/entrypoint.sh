#!/usr/bin/env bash
# Run a command in SeqWalker's environment. After --network, ROS traffic may leave this machine.
set -e
reach=--loopback
if [[ $1 == --network ]]; then
    reach=$1
    shift
fi
# shellcheck source=scripts/env.sh
source "$(dirname "$0")/../scripts/env.sh" "$reach"
exec "$@"
