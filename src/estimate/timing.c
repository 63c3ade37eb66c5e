#include "estimate/timing.h"

#include <math.h>

#include "base/checked.h"

double oc_peak(const oc_device *device, oc_unit unit, oc_dtype dtype) {
  oc_dtype kind = oc_dtype_about(dtype)->rated_as;
  for (int u = (int)unit; u >= OC_VECTOR; u--) {
    if (device->peaks[u][dtype] > 0) return device->peaks[u][dtype];
    if (device->peaks[u][kind] > 0) return device->peaks[u][kind];
  }
  return device->gigaops;
}

static double compute_time(const oc_device *device, const oc_work *work) {
  if (!work->macs && !work->ops) return 0;
  bool by_kind = work->unit == OC_UNIT_BY_KIND;
  double mac_rate = oc_peak(device, by_kind ? OC_MATRIX : work->unit, work->dtype);
  double op_rate = by_kind ? oc_peak(device, OC_VECTOR, work->dtype) : mac_rate;
  double mac_ops = 2 * (double)work->macs, ops = (double)work->ops;
  /* One division where one will do, so that a whole quotient is not rounded up. */
  if (mac_rate == op_rate) return (mac_ops + ops) / (op_rate * work->compute_efficiency);
  return (mac_ops / mac_rate + ops / op_rate) / work->compute_efficiency;
}

/* The norm of two times: their sum at an exponent of 1, and their maximum at infinity. */
static int64_t combine(oc_guard *guard, double exponent, int64_t a, int64_t b) {
  if (exponent == 1) return oc_add(guard, a, b);
  int64_t longer = a > b ? a : b, shorter = a > b ? b : a;
  if (isinf(exponent) || shorter <= 0) return longer;
  double share = pow((double)shorter / (double)longer, exponent);
  return oc_round_up(guard, (double)longer * pow(1 + share, 1 / exponent));
}

double oc_launch_time(const oc_device *device, oc_traffic traffic) {
  double time = device->launch_ns + traffic.missed * device->miss_ns;
  return traffic.alone ? fmax(0, time + device->record_launch_ns) : time;
}

double oc_overhead(const oc_device *device, const oc_work *work, oc_traffic traffic) {
  return (double)work->launches * oc_launch_time(device, traffic) + work->overhead_ns;
}

static int64_t intermediate_time(oc_guard *guard, int64_t bytes, double bandwidth) {
  return bytes > 0 ? oc_round_up(guard, (double)bytes / bandwidth) : 0;
}

oc_timing oc_time(oc_guard *guard, const oc_device *device, const oc_work *work, oc_traffic traffic,
                  bool overlap) {
  double exponent = overlap ? device->overlap_exponent : 1;
  oc_timing t;
  t.compute_ns =
      work->gives_compute_ns ? work->compute_ns : oc_round_up(guard, compute_time(device, work));
  t.memory_ns =
      oc_round_up(guard, traffic.main_bytes / (device->gb_per_sec * work->memory_efficiency));
  t.intermediate_ns = combine(
      guard, exponent, intermediate_time(guard, work->read, device->intermediate_read_gb_per_sec),
      intermediate_time(guard, work->written, device->intermediate_write_gb_per_sec));

  int64_t stalled =
      oc_add(guard, t.compute_ns, oc_round_up(guard, traffic.missed * work->stall_ns));
  int64_t busy =
      combine(guard, exponent, combine(guard, exponent, stalled, t.memory_ns), t.intermediate_ns);
  t.time_ns = oc_add(guard, busy, oc_round_up(guard, oc_overhead(device, work, traffic)));
  if (work->floor_ns > 0 && work->floor_ns > (double)t.time_ns)
    t.time_ns = oc_round_up(guard, work->floor_ns);
  if (work->gives_time_ns) t.time_ns = work->time_ns;
  return t;
}

void oc_timing_add(oc_guard *guard, oc_timing *sum, oc_timing timing, int64_t runs) {
  oc_accumulate(guard, &sum->time_ns, timing.time_ns, runs);
  oc_accumulate(guard, &sum->compute_ns, timing.compute_ns, runs);
  oc_accumulate(guard, &sum->memory_ns, timing.memory_ns, runs);
  oc_accumulate(guard, &sum->intermediate_ns, timing.intermediate_ns, runs);
}
