// The part of a design that matters to tracing: one core, and the memory tile that feeds it.
module {
  aie.device(npu1) {
    %memory_tile = aie.tile(0, 1)
    %core = aie.tile(0, 2)
    aie.trace @core_trace(%core) {
      aie.trace.packet id=1 type=core
      aie.trace.event<"INSTR_EVENT_0">
      aie.trace.event<"INSTR_EVENT_1">
      aie.trace.event<"INSTR_VECTOR">
      aie.trace.event<"MEMORY_STALL">
      aie.trace.event<"LOCK_STALL">
      aie.trace.event<"PORT_RUNNING_0">
      aie.trace.port<0> port=DMA channel=0 direction=S2MM
      aie.trace.start broadcast=15
      aie.trace.stop broadcast=14
    }
    aie.trace @memory_tile_trace(%memory_tile) {
      aie.trace.packet id=2 type=memtile
      aie.trace.event<"PORT_RUNNING_0">
      aie.trace.port<0> port=DMA channel=0 direction=MM2S
      aie.trace.start broadcast=15
      aie.trace.stop broadcast=14
    }
    aie.runtime_sequence() {
      aie.trace.host_config {buffer_size = 8192 : i32}
      aie.trace.start_config @core_trace
      aie.trace.start_config @memory_tile_trace
    }
  }
}
