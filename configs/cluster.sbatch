#!/bin/bash
# One run on 16 GPUs that requeues itself until it is done:  sbatch cluster.sbatch helium.ini
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=12:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

# Five minutes before the limit Slurm signals every rank, and the run saves and exits with 75.
srun --mpi=pmix beadwork run "$1" --resume
status=$?
if ((status == 75)); then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
