// Tests what the example leaves out: settings, calls, switches, progress and errors.

#include <assert.h>
#include <string.h>

#include "mvm.h"

static const char CSHARP[] =
    "using Microsoft.Modeling;"
    "struct Span { public int Low, High; }"
    "static class Counter {"
    "    static long count;"
    "    [Rule] public static long Add(int amount) => count += amount;"
    "    public static Span Widen(Span span) { span.High++; return span; }"
    "    public static int Spin(int turns) { int sum = 0; while (turns-- > 0) sum ^= turns; return sum; }"
    "}";

static const char CORD[] =
    "config Actions { action abstract static long Sut.Add(int amount) where amount in {1, 2}; }"
    "machine Counter() : Actions { construct model program from Actions }";

static void expect(char *text, const char *part) {
    assert(strstr(text, part));
    mvm_string_free(text);
}

static void calls_keep_their_state_and_their_limits(const MvmModel *model) {
    MvmInstance *instance;
    char *json;
    assert(mvm_model_instance(model, "[]", &instance) == MVM_STATUS_OK);
    assert(mvm_instance_call(instance, "Add", "[40]", &json) == MVM_STATUS_OK);
    expect(json, "40");
    assert(mvm_instance_call(instance, "Add", "[2]", &json) == MVM_STATUS_OK);
    expect(json, "42");
    assert(mvm_instance_call(instance, "Widen", "[{\"High\": 4}]", &json) == MVM_STATUS_OK);
    expect(json, "\"High\":5");
    assert(mvm_instance_call(instance, "Spin", "[1000000]", &json) == MVM_STATUS_LIMIT);
    assert(mvm_instance_call(instance, "Add", "[\"x\"]", &json) == MVM_STATUS_BAD_USAGE);
    assert(mvm_instance_call(instance, "Add", "[", &json) == MVM_STATUS_BAD_USAGE);
    assert(strstr(mvm_last_error(), "JSON"));
    mvm_instance_free(instance);
}

static bool stop_at_once(void *calls, uint64_t states, uint64_t transitions) {
    (void)states, (void)transitions;
    ++*(int *)calls;
    return false;
}

static void progress_ends_an_endless_exploration(const MvmMachine *machine) {
    int calls = 0;
    char *json;
    assert(mvm_machine_explore_with(machine, 1, 0, stop_at_once, &calls, &json) == MVM_STATUS_OK);
    expect(json, "\"stopped_by\":\"interrupt\"");
    assert(calls > 0);
}

static void only_enabled_steps_are_performed(const MvmMachine *machine) {
    MvmWalker *walker;
    bool was_enabled;
    char *json;
    assert(mvm_machine_walker(machine, &walker) == MVM_STATUS_OK);
    assert(mvm_walker_perform(walker, "Add", "[2]", &was_enabled) == MVM_STATUS_OK && was_enabled);
    assert(mvm_walker_perform(walker, "Add", "[3]", &was_enabled) == MVM_STATUS_OK && !was_enabled);
    assert(mvm_walker_state(walker, &json) == MVM_STATUS_OK);
    expect(json, "{\"Counter.count\":2}");
    mvm_walker_free(walker);
}

int main(void) {
    MvmSettings settings = {.max_step_work = 10000};
    const char *unbounded = "{\"StateBound\": null, \"StepBound\": null, \"PathDepthBound\": null}";
    MvmModel *model;
    MvmMachine *machine;
    assert(mvm_model_open(NULL, &model) == MVM_STATUS_BAD_USAGE);
    assert(mvm_model_from_texts("", "machine", &model) == MVM_STATUS_BAD_MODEL);
    assert(mvm_model_from_texts_with(CSHARP, CORD, &settings, &model) == MVM_STATUS_OK);
    assert(mvm_model_machine_with(model, "Counter", unbounded, &machine) == MVM_STATUS_OK);
    calls_keep_their_state_and_their_limits(model);
    progress_ends_an_endless_exploration(machine);
    only_enabled_steps_are_performed(machine);
    mvm_machine_free(machine);
    mvm_model_free(model);
    return 0;
}
