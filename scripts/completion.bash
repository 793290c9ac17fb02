# Bash completion for every Shimmer program. shimmerctl lists its own candidates, and the other
# programs' flags come from their --help.

_shimmer_streams() {
    local instance=${SHIMMER_INSTANCE:-default} i ring
    for ((i = 1; i < COMP_CWORD - 1; i++)); do
        [[ ${COMP_WORDS[i]} == --instance ]] && instance=${COMP_WORDS[i + 1]}
    done
    for ring in "/dev/shm/shimmer.$instance."*; do
        [[ ${ring##*.} =~ ^[A-Za-z0-9_-]+$ ]] && echo "${ring##*.}"
    done
}

# Bash splits KEY=VALUE into three words, which are joined again here.
_shimmerctl_choices() {
    local words=() i
    for ((i = 1; i <= COMP_CWORD; i++)); do
        if ((i > 1)) && [[ ${COMP_WORDS[i]} == = || ${COMP_WORDS[i - 1]} == = && ${COMP_WORDS[i]} ]]; then
            words[-1]+=${COMP_WORDS[i]}
        else
            words+=("${COMP_WORDS[i]}")
        fi
    done
    "$1" --complete "${words[@]}" 2>/dev/null | sort -u
}

_shimmer_choices() {
    local program=$1 word=$2 previous=$3
    if [[ ${program##*/} == shimmerctl ]]; then
        _shimmerctl_choices "$program"
        return
    fi
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    if [[ $word == -* ]]; then
        "$program" --help | grep -oE -- '--[a-z][a-z-]*' | sort -u
        return
    fi
    case ${previous##*/} in
    shimmer-cat | shimmer-kms | shimmer-term | shimmer-view | --stream) _shimmer_streams ;;
    --backend) echo auto cuda cpu ;;
    --format) echo y4m raw ;;
    --rotate) echo 0 90 180 270 ;;
    --scale) echo fit fill stretch ;;
    esac
}

_shimmer() {
    mapfile -t COMPREPLY < <(compgen -W "$(_shimmer_choices "$@")" -- "${2#=}")
    if [[ ${COMPREPLY[0]} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
}

complete -o default -F _shimmer shimmerd shimmerctl shimmer-{cat,console,kms,term,view,web}
