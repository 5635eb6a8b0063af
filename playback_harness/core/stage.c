#include "core/stage.h"

#include "harness.h"

HarnessStage harness_stage;
HarnessWrapper harness_stage_wrapper;
bool harness_intervening;

void harness_stage_wrap_events(HarnessWrapper wrapper)
{
    harness_stage_wrapper = wrapper;
    harness_intervening = true;
}
