# After `make setup`, `source scripts/env.sh` gives bash the venv, ROS and SeqWalker's packages.
# ROS traffic then stays on this machine, unless --network leaves the DDS settings as they are.

_seqwalker_env() {
    local root profile
    root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
    profile=$root/ros2_ws/src/seqwalker_bringup/config/loopback.xml
    if [[ ! -f $root/ros2_ws/install/local_setup.bash ]]; then
        echo "seqwalker: run make setup first" >&2
        return 1
    fi
    if [[ ! -f $profile ]]; then
        echo "seqwalker: $profile is missing, and it alone keeps ROS traffic on loopback" >&2
        return 1
    fi
    source "$root/.venv/bin/activate"
    if [[ -z ${ROS_DISTRO:-} ]]; then
        export AMENT_PREFIX_PATH=$root/.venv CMAKE_PREFIX_PATH=$root/.venv
    fi
    source "$root/ros2_ws/install/local_setup.bash"
    [[ ${1:-} != --network ]] || return 0
    export RMW_IMPLEMENTATION=rmw_fastrtps_cpp
    export ROS_AUTOMATIC_DISCOVERY_RANGE=SYSTEM_DEFAULT
    export FASTRTPS_DEFAULT_PROFILES_FILE=$profile
}
_seqwalker_env "$@"
