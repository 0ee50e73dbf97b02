# Bash completion for beadwork. Commands and options are read from the program's own help.

_beadwork() {
  local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices help
  COMPREPLY=()
  # Bash splits --option=value into three words.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$program" --help 2>/dev/null | sed -n 's/^  \([a-z]\+\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    help=$("$program" "$command" --help 2>/dev/null)
    choices=$(sed -n 's/^  \(-., \)\?\(--[a-z_-]\+\) .*/\2/p' <<<"$help")
    if [[ $help == *--section.key* ]]; then
      choices+=$(printf ' --%s' parameters. observables. \
        system.{units,particles,dimensions,mass,beta,temperature,statistics,external,pair} \
        system.{potential,box,density,cutoff,walls,hard_core,start,spacing} \
        path.{slices,time_step,action} \
        run.{walkers,moves,warmup,error,sweeps,time,seed,precision,checkpoint} \
        launch.{chunk,launches_per_flush,queues,work_group,vector_width} \
        measure.{heat_capacity,pressure,density,pair_correlation,structure_factor,bins,snapshots})
    fi
  else
    case $previous in
      --device) choices="gpu cpu" ;;
      --what) choices="summary trajectory warmup curves stages blocking xyz" ;;
      --vary)
        [[ $command == sweep ]] || return
        choices="all launches_per_flush queues work_group vector_width walkers slices particles"
        ;;
      *) return ;;  # File names.
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _beadwork beadwork
