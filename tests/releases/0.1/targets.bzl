"""The public targets of the release. record.py wrote this file."""

COMMANDS = [
    "//tools:pmukit",
    "//tools:pmukit-aie",
    "//tools:pmukit-cell",
    "//tools:pmukit-ebb",
    "//tools:pmukit-ibs",
]

LIBRARIES = {
    "//aie/ct:check": [
        "pmukit/aie/ct/check.h",
    ],
    "//aie/ct:explain": [
        "pmukit/aie/ct/explain.h",
    ],
    "//aie/ct:script": [
        "pmukit/aie/ct/action_parser.h",
        "pmukit/aie/ct/metadata.h",
        "pmukit/aie/ct/probe_header.h",
        "pmukit/aie/ct/script.h",
    ],
    "//aie/ct:writer": [
        "pmukit/aie/ct/writer.h",
    ],
    "//aie/results:analysis": [
        "pmukit/aie/results/analysis.h",
        "pmukit/aie/results/timeline.h",
        "pmukit/aie/results/usage.h",
    ],
    "//aie/results:page": [
        "pmukit/aie/results/page.h",
    ],
    "//aie:aie": [
        "pmukit/aie/ct/action_parser.h",
        "pmukit/aie/ct/check.h",
        "pmukit/aie/ct/explain.h",
        "pmukit/aie/ct/metadata.h",
        "pmukit/aie/ct/probe_header.h",
        "pmukit/aie/ct/script.h",
        "pmukit/aie/ct/writer.h",
        "pmukit/aie/device.h",
        "pmukit/aie/family.h",
        "pmukit/aie/metric.h",
        "pmukit/aie/metric_sets.h",
        "pmukit/aie/names.h",
        "pmukit/aie/plan.h",
        "pmukit/aie/registers.h",
        "pmukit/aie/results/analysis.h",
        "pmukit/aie/results/page.h",
        "pmukit/aie/results/timeline.h",
        "pmukit/aie/results/usage.h",
        "pmukit/aie/selection.h",
        "pmukit/aie/settings.h",
        "pmukit/aie/setup.h",
        "pmukit/aie/tile_plan.h",
    ],
    "//aie:core": [
        "pmukit/aie/device.h",
        "pmukit/aie/family.h",
        "pmukit/aie/metric.h",
        "pmukit/aie/metric_sets.h",
        "pmukit/aie/names.h",
        "pmukit/aie/plan.h",
        "pmukit/aie/registers.h",
        "pmukit/aie/selection.h",
        "pmukit/aie/setup.h",
        "pmukit/aie/tile_plan.h",
    ],
    "//aie:device": [
        "pmukit/aie/device.h",
        "pmukit/aie/metric.h",
        "pmukit/aie/registers.h",
    ],
    "//aie:family": [
        "pmukit/aie/family.h",
    ],
    "//aie:metric_sets": [
        "pmukit/aie/metric_sets.h",
    ],
    "//aie:names": [
        "pmukit/aie/names.h",
    ],
    "//aie:plan": [
        "pmukit/aie/plan.h",
    ],
    "//aie:selection": [
        "pmukit/aie/selection.h",
    ],
    "//aie:settings": [
        "pmukit/aie/settings.h",
    ],
    "//aie:setup": [
        "pmukit/aie/setup.h",
    ],
    "//aie:tile_plan": [
        "pmukit/aie/tile_plan.h",
    ],
    "//cell/oprofile:catalog": [
        "pmukit/cell/oprofile/catalog.h",
        "pmukit/cell/oprofile/cell_masks.h",
        "pmukit/cell/oprofile/line_parser.h",
        "pmukit/cell/oprofile/loader.h",
    ],
    "//cell/oprofile:lint": [
        "pmukit/cell/oprofile/lint.h",
    ],
    "//cell:cell": [
        "pmukit/cell/bus.h",
        "pmukit/cell/describe.h",
        "pmukit/cell/event_names.h",
        "pmukit/cell/explain.h",
        "pmukit/cell/family.h",
        "pmukit/cell/group.h",
        "pmukit/cell/oprofile/catalog.h",
        "pmukit/cell/oprofile/cell_masks.h",
        "pmukit/cell/oprofile/line_parser.h",
        "pmukit/cell/oprofile/lint.h",
        "pmukit/cell/oprofile/loader.h",
        "pmukit/cell/plan.h",
        "pmukit/cell/registers.h",
        "pmukit/cell/run.h",
        "pmukit/cell/signal.h",
        "pmukit/cell/spu_interval.h",
        "pmukit/cell/spu_trace.h",
        "pmukit/cell/trace_file.h",
    ],
    "//cell:core": [
        "pmukit/cell/bus.h",
        "pmukit/cell/describe.h",
        "pmukit/cell/explain.h",
        "pmukit/cell/family.h",
        "pmukit/cell/group.h",
        "pmukit/cell/plan.h",
        "pmukit/cell/registers.h",
        "pmukit/cell/run.h",
        "pmukit/cell/signal.h",
        "pmukit/cell/spu_interval.h",
        "pmukit/cell/spu_trace.h",
    ],
    "//cell:describe": [
        "pmukit/cell/describe.h",
    ],
    "//cell:event_names": [
        "pmukit/cell/event_names.h",
    ],
    "//cell:explain": [
        "pmukit/cell/explain.h",
    ],
    "//cell:family": [
        "pmukit/cell/family.h",
    ],
    "//cell:group": [
        "pmukit/cell/group.h",
    ],
    "//cell:plan": [
        "pmukit/cell/plan.h",
    ],
    "//cell:registers": [
        "pmukit/cell/registers.h",
    ],
    "//cell:run": [
        "pmukit/cell/bus.h",
        "pmukit/cell/run.h",
    ],
    "//cell:signal": [
        "pmukit/cell/signal.h",
    ],
    "//cell:spu_interval": [
        "pmukit/cell/spu_interval.h",
    ],
    "//cell:spu_trace": [
        "pmukit/cell/spu_trace.h",
    ],
    "//cell:trace_file": [
        "pmukit/cell/trace_file.h",
    ],
    "//common/base:packed": [
        "pmukit/common/base/packed.h",
    ],
    "//common/io:input": [
        "pmukit/common/io/input.h",
    ],
    "//common/registers:codec": [
        "pmukit/common/registers/codec.h",
    ],
    "//common/registers:lookup": [
        "pmukit/common/registers/lookup.h",
    ],
    "//common/registers:registers": [
        "pmukit/common/registers/family.h",
        "pmukit/common/registers/field.h",
        "pmukit/common/registers/generation_set.h",
        "pmukit/common/registers/register.h",
        "pmukit/common/registers/register_value.h",
    ],
    "//common/text:finding": [
        "pmukit/common/text/finding.h",
    ],
    "//ebb/runtime:handler": [
        "pmukit/ebb/runtime/handler.h",
    ],
    "//ebb/runtime:probe": [
        "pmukit/ebb/runtime/probe.h",
    ],
    "//ebb/runtime:profiler": [
        "pmukit/ebb/runtime/profiler.h",
        "pmukit/ebb/runtime/sample_buffer.h",
    ],
    "//ebb/runtime:sampler": [
        "pmukit/ebb/runtime/sampler.h",
    ],
    "//ebb:branch_history": [
        "pmukit/ebb/branch_history.h",
    ],
    "//ebb:catalog": [
        "pmukit/ebb/catalog.h",
    ],
    "//ebb:core": [
        "pmukit/ebb/branch_history.h",
        "pmukit/ebb/catalog.h",
        "pmukit/ebb/cpu.h",
        "pmukit/ebb/event.h",
        "pmukit/ebb/family.h",
        "pmukit/ebb/group.h",
        "pmukit/ebb/group_rules.h",
        "pmukit/ebb/perf_event.h",
        "pmukit/ebb/period.h",
        "pmukit/ebb/plan.h",
        "pmukit/ebb/refusal.h",
        "pmukit/ebb/registers.h",
        "pmukit/ebb/runtime/probe.h",
        "pmukit/ebb/runtime/profiler.h",
        "pmukit/ebb/runtime/sample_buffer.h",
        "pmukit/ebb/runtime/sampler.h",
    ],
    "//ebb:ebb": [
        "pmukit/ebb/branch_history.h",
        "pmukit/ebb/catalog.h",
        "pmukit/ebb/cpu.h",
        "pmukit/ebb/event.h",
        "pmukit/ebb/family.h",
        "pmukit/ebb/group.h",
        "pmukit/ebb/group_rules.h",
        "pmukit/ebb/perf_catalog.h",
        "pmukit/ebb/perf_event.h",
        "pmukit/ebb/period.h",
        "pmukit/ebb/plan.h",
        "pmukit/ebb/refusal.h",
        "pmukit/ebb/registers.h",
        "pmukit/ebb/runtime/probe.h",
        "pmukit/ebb/runtime/profiler.h",
        "pmukit/ebb/runtime/sample_buffer.h",
        "pmukit/ebb/runtime/sampler.h",
    ],
    "//ebb:event": [
        "pmukit/ebb/event.h",
    ],
    "//ebb:family": [
        "pmukit/ebb/family.h",
    ],
    "//ebb:group": [
        "pmukit/ebb/group.h",
        "pmukit/ebb/group_rules.h",
    ],
    "//ebb:perf_catalog": [
        "pmukit/ebb/perf_catalog.h",
    ],
    "//ebb:perf_event": [
        "pmukit/ebb/perf_event.h",
    ],
    "//ebb:period": [
        "pmukit/ebb/period.h",
    ],
    "//ebb:plan": [
        "pmukit/ebb/plan.h",
    ],
    "//ebb:refusal": [
        "pmukit/ebb/refusal.h",
    ],
    "//ebb:registers": [
        "pmukit/ebb/cpu.h",
        "pmukit/ebb/registers.h",
    ],
    "//ibs/analysis:analysis": [
        "pmukit/ibs/analysis/analysis.h",
        "pmukit/ibs/analysis/bias.h",
        "pmukit/ibs/analysis/sharing.h",
        "pmukit/ibs/analysis/tally.h",
        "pmukit/ibs/analysis/timeline.h",
        "pmukit/ibs/analysis/view_result.h",
    ],
    "//ibs/analysis:export": [
        "pmukit/ibs/analysis/columns.h",
        "pmukit/ibs/analysis/export.h",
        "pmukit/ibs/analysis/stacks.h",
    ],
    "//ibs/analysis:histogram": [
        "pmukit/ibs/analysis/histogram.h",
    ],
    "//ibs/analysis:measures": [
        "pmukit/ibs/analysis/measures.h",
    ],
    "//ibs/analysis:page": [
        "pmukit/ibs/analysis/page.h",
    ],
    "//ibs/analysis:selection": [
        "pmukit/ibs/analysis/selection.h",
    ],
    "//ibs/perfdata:reader": [
        "pmukit/ibs/perfdata/reader.h",
    ],
    "//ibs/perfdata:record": [
        "pmukit/ibs/perfdata/header.h",
        "pmukit/ibs/perfdata/record.h",
        "pmukit/ibs/perfdata/sample.h",
        "pmukit/ibs/perfdata/sample_layout.h",
    ],
    "//ibs/symbols:file_symbols": [
        "pmukit/ibs/symbols/file_symbols.h",
    ],
    "//ibs/symbols:site": [
        "pmukit/ibs/symbols/site.h",
    ],
    "//ibs/symbols:symbol_source": [
        "pmukit/ibs/symbols/symbol_source.h",
    ],
    "//ibs:capture": [
        "pmukit/ibs/capture.h",
    ],
    "//ibs:config": [
        "pmukit/ibs/config.h",
    ],
    "//ibs:core": [
        "pmukit/ibs/capture.h",
        "pmukit/ibs/config.h",
        "pmukit/ibs/cpu.h",
        "pmukit/ibs/dump.h",
        "pmukit/ibs/family.h",
        "pmukit/ibs/fetch_sample.h",
        "pmukit/ibs/generation.h",
        "pmukit/ibs/op_sample.h",
        "pmukit/ibs/payload.h",
        "pmukit/ibs/perf_event.h",
        "pmukit/ibs/registers.h",
        "pmukit/ibs/sample_values.h",
        "pmukit/ibs/summary.h",
    ],
    "//ibs:dump": [
        "pmukit/ibs/dump.h",
    ],
    "//ibs:family": [
        "pmukit/ibs/family.h",
    ],
    "//ibs:ibs": [
        "pmukit/ibs/analysis/analysis.h",
        "pmukit/ibs/analysis/bias.h",
        "pmukit/ibs/analysis/columns.h",
        "pmukit/ibs/analysis/export.h",
        "pmukit/ibs/analysis/page.h",
        "pmukit/ibs/analysis/sharing.h",
        "pmukit/ibs/analysis/stacks.h",
        "pmukit/ibs/analysis/tally.h",
        "pmukit/ibs/analysis/timeline.h",
        "pmukit/ibs/analysis/view_result.h",
        "pmukit/ibs/capture.h",
        "pmukit/ibs/config.h",
        "pmukit/ibs/cpu.h",
        "pmukit/ibs/dump.h",
        "pmukit/ibs/family.h",
        "pmukit/ibs/fetch_sample.h",
        "pmukit/ibs/generation.h",
        "pmukit/ibs/op_sample.h",
        "pmukit/ibs/payload.h",
        "pmukit/ibs/perf_event.h",
        "pmukit/ibs/registers.h",
        "pmukit/ibs/sample_values.h",
        "pmukit/ibs/summary.h",
        "pmukit/ibs/symbols/file_symbols.h",
    ],
    "//ibs:perf_event": [
        "pmukit/ibs/perf_event.h",
    ],
    "//ibs:perf_version": [
        "pmukit/ibs/perf_version.h",
    ],
    "//ibs:registers": [
        "pmukit/ibs/cpu.h",
        "pmukit/ibs/generation.h",
        "pmukit/ibs/registers.h",
    ],
    "//ibs:sample": [
        "pmukit/ibs/fetch_sample.h",
        "pmukit/ibs/op_sample.h",
        "pmukit/ibs/payload.h",
        "pmukit/ibs/sample_values.h",
    ],
    "//ibs:summary": [
        "pmukit/ibs/summary.h",
    ],
}
