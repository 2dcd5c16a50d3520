#!/bin/bash
# An nvcc for tests without a GPU. It logs its calls to $NVCC_LOG and refuses the source named in
# $BROKEN_SOURCE. Its programs say how they were started, end as $CRASHING_TEST and $HANGING_TEST
# tell them to, and give the file $FAKE_RECORDS/NODE-GPU-TEST as their results. With
# $FAKE_PROGRAM, they run that instead.
case $1 in
  --version) echo "Cuda compilation tools, release ${FAKE_RELEASE:-11.4, V11.4.152}" && exit ;;
  --help) echo "'compute_35','compute_61','compute_75','compute_86'" && exit ;;
esac
echo "$*" >>"$NVCC_LOG"
if [[ -n $BROKEN_SOURCE && $* == *"$BROKEN_SOURCE"* ]]; then
  echo "$BROKEN_SOURCE(1): error: \"this\" is broken"
  exit 1
fi
cat >"${*: -1}" <<'PROGRAM'
#!/bin/bash
[[ -z $FAKE_PROGRAM ]] || exec "$FAKE_PROGRAM" "$@"
[[ $* == *"--test=$CRASHING_TEST "* ]] && kill -KILL $$
[[ $* == *"--test=$HANGING_TEST "* ]] && kill -ALRM $$
for option; do
  [[ $option =~ ^--(gpu|test|node|output)= ]] && declare "${option#--}"
done
echo "ran --gpu=$gpu --test=$test on ${CUDA_VISIBLE_DEVICES-all}"
[[ -z $FAKE_RECORDS ]] || cat "$FAKE_RECORDS/$node-$gpu-$test" >>"$output"
PROGRAM
chmod +x "${*: -1}"
