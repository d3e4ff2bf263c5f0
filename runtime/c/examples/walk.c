// Explores a machine, then tries each first step and comes back by a snapshot.
//
//     walk examples/turnstile Turnstile

#include <stdio.h>
#include <stdlib.h>

#include "mvm.h"

static void check(MvmStatus status) {
    if (status != MVM_STATUS_OK) {
        fprintf(stderr, "%s\n", mvm_last_error());
        exit(1);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: walk PATH MACHINE\n");
        return 2;
    }
    MvmModel *model;
    MvmMachine *machine;
    check(mvm_model_open(argv[1], &model));
    check(mvm_model_machine(model, argv[2], &machine));
    mvm_model_free(model);

    char *summary;
    check(mvm_machine_explore(machine, 0, 0, &summary));
    puts(summary);
    mvm_string_free(summary);

    MvmWalker *walker;
    MvmSnapshot *start;
    size_t count;
    check(mvm_machine_walker(machine, &walker));
    check(mvm_walker_snapshot(walker, &start));
    check(mvm_walker_step_count(walker, &count));
    for (size_t step = 0; step < count; step++) {
        char *label, *state;
        check(mvm_walker_step_text(walker, step, &label));
        check(mvm_walker_take(walker, step));
        check(mvm_walker_state(walker, &state));
        printf("%s leads to %s\n", label, state);
        mvm_string_free(label);
        mvm_string_free(state);
        check(mvm_walker_restore(walker, start));
    }
    mvm_snapshot_free(start);
    mvm_walker_free(walker);
    mvm_machine_free(machine);
    return 0;
}
