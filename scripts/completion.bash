# Bash completion for every Shimmer program. Flags and commands come from its --help.

_shimmer_streams() {
    local instance=${SHIMMER_INSTANCE:-default} i ring
    for ((i = 1; i < COMP_CWORD - 1; i++)); do
        [[ ${COMP_WORDS[i]} == --instance ]] && instance=${COMP_WORDS[i + 1]}
    done
    for ring in "/dev/shm/shimmer.$instance."*; do
        [[ ${ring##*.} =~ ^[A-Za-z0-9_-]+$ ]] && echo "${ring##*.}"
    done
}

_shimmer_choices() {
    local program=$1 word=$2 previous=$3
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    if [[ $word == -* ]]; then
        "$program" --help | grep -oE -- '--[a-z][a-z-]*' | sort -u
        return
    fi
    case ${previous##*/} in
    shimmerctl | --json) echo status reload snapshot set pause resume next jobs cancel fractal pi life ;;
    fractal) echo mandelbrot tricorn burning-ship multibrot multicorn julia ;;
    life) [[ " ${COMP_WORDS[*]:1:COMP_CWORD-2} " =~ \ [a-z] ]] || echo run load save ;;
    snapshot | set | pause | resume | next | load | save | --show | --stream) _shimmer_streams ;;
    shimmer-cat | shimmer-kms | shimmer-term | shimmer-view) _shimmer_streams ;;
    --backend) echo auto cuda cpu ;;
    --edges) echo torus dead ;;
    --format) echo y4m raw ;;
    --palette | palette) echo ocean aurora ember dusk gold gray ;;
    --precision) echo auto single double deep ;;
    --rotate) echo 0 90 180 270 ;;
    --scale) echo fit fill stretch ;;
    --values) echo counts log smooth ;;
    esac
}

_shimmer() {
    mapfile -t COMPREPLY < <(compgen -W "$(_shimmer_choices "$@")" -- "$2")
}

complete -o default -F _shimmer shimmerd shimmerctl shimmer-{cat,kms,term,view,web}
