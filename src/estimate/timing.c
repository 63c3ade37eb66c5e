#include "estimate/timing.h"

#include <math.h>

double oc_peak(const oc_device *device, oc_unit unit, oc_dtype dtype) {
  oc_dtype kind = oc_dtype_about(dtype)->rated_as;
  for (int u = (int)unit; u >= OC_VECTOR; u--) {
    if (device->peaks[u][dtype] > 0) return device->peaks[u][dtype];
    if (device->peaks[u][kind] > 0) return device->peaks[u][kind];
  }
  return device->gigaops;
}

double oc_launch_time(const oc_device *device, oc_traffic traffic) {
  double time = device->launch_ns + traffic.missed * device->miss_ns;
  return traffic.alone ? fmax(0, time + device->record_launch_ns) : time;
}

double oc_compute_time(const oc_device *device, const oc_work *work) {
  if (!work->macs && !work->ops) return 0;
  bool by_kind = work->unit == OC_UNIT_BY_KIND;
  double mac_rate = oc_peak(device, by_kind ? OC_MATRIX : work->unit, work->dtype);
  double op_rate = by_kind ? oc_peak(device, OC_VECTOR, work->dtype) : mac_rate;
  double mac_ops = 2 * (double)work->macs;
  double ops = (double)work->ops;
  /* One division where one will do, so that a whole quotient is not rounded up. */
  if (mac_rate == op_rate) return (mac_ops + ops) / (op_rate * work->compute_efficiency);
  return (mac_ops / mac_rate + ops / op_rate) / work->compute_efficiency;
}

/* The norm of two times: their sum at an exponent of 1, and their maximum at infinity. */
static int64_t combine(oc_guard *guard, double exponent, int64_t a, int64_t b) {
  if (exponent == 1) return oc_add(guard, a, b, "the time");
  int64_t longer = a > b ? a : b;
  int64_t shorter = a > b ? b : a;
  if (isinf(exponent) || shorter <= 0) return longer;
  double share = pow((double)shorter / (double)longer, exponent);
  return oc_round_up(guard, (double)longer * pow(1 + share, 1 / exponent), "the time");
}

static int64_t intermediate_time(oc_guard *guard, int64_t bytes, double bandwidth) {
  return bytes > 0 ? oc_round_up(guard, (double)bytes / bandwidth, "the time") : 0;
}

/* What one kernel asks of a device. */
typedef struct demand {
  int64_t compute_ns;
  double stall_ns;  /* for the loads that miss the cache */
  double memory_ns; /* for the bytes that reach main memory */
  int64_t read, written;
  double overhead_ns; /* which overlaps with nothing */
} demand;

static oc_timing time_kernel(oc_guard *guard, const oc_device *device, const demand *kernel,
                             bool overlap) {
  double exponent = overlap ? device->overlap_exponent : 1;
  int64_t reading = intermediate_time(guard, kernel->read, device->intermediate_read_gb_per_sec);
  int64_t writing =
      intermediate_time(guard, kernel->written, device->intermediate_write_gb_per_sec);
  oc_timing timing = {.compute_ns = kernel->compute_ns,
                      .memory_ns = oc_round_up(guard, kernel->memory_ns, "the time"),
                      .intermediate_ns = combine(guard, exponent, reading, writing)};
  int64_t busy = oc_add(guard, timing.compute_ns, oc_round_up(guard, kernel->stall_ns, "the time"),
                        "the time");
  busy = combine(guard, exponent, busy, timing.memory_ns);
  busy = combine(guard, exponent, busy, timing.intermediate_ns);
  timing.time_ns =
      oc_add(guard, busy, oc_round_up(guard, kernel->overhead_ns, "the time"), "the time");
  return timing;
}

static oc_timing time_main(oc_guard *guard, const oc_device *device, const oc_work *work,
                           oc_traffic traffic, bool overlap) {
  int64_t own_compute_ns = work->compute_ns;
  if (!work->gives.compute_ns)
    own_compute_ns = oc_round_up(guard, oc_compute_time(device, work), "the time");
  demand kernel = {
      .compute_ns = oc_add(guard, own_compute_ns,
                           oc_round_up(guard, traffic.fused_compute_ns, "the time"), "the time"),
      .stall_ns = traffic.missed * work->stall_ns,
      .memory_ns = traffic.main_bytes / (device->gb_per_sec * work->memory_efficiency),
      .read = oc_main_read(work),
      .written = oc_main_written(work),
      .overhead_ns = (double)work->launches * oc_launch_time(device, traffic) + work->overhead_ns};
  return time_kernel(guard, device, &kernel, overlap);
}

oc_timing oc_time_other(oc_guard *guard, const oc_device *device, const oc_kernel *kernel,
                        bool overlap) {
  double bytes = (double)kernel->read + (double)kernel->written;
  double missed = 1 - oc_cached_share(device, bytes);
  demand other = {.compute_ns = oc_round_up(guard, kernel->compute_ns, "the time"),
                  .stall_ns = missed * kernel->stall_ns,
                  .memory_ns = missed * bytes / device->gb_per_sec,
                  .read = kernel->read,
                  .written = kernel->written,
                  .overhead_ns = kernel->overhead_ns};
  return time_kernel(guard, device, &other, overlap);
}

oc_timing oc_time_launches(oc_guard *guard, const oc_device *device, const oc_kernel *kernel,
                           oc_traffic traffic, bool overlap) {
  oc_kernel launched = *kernel;
  launched.overhead_ns += oc_launch_time(device, traffic);
  oc_timing all = {0};
  oc_timing_add(guard, &all, oc_time_other(guard, device, &launched, overlap), kernel->count);
  return all;
}

oc_timing oc_time(oc_guard *guard, const oc_device *device, const oc_work *work, oc_traffic traffic,
                  bool overlap) {
  oc_timing timing = time_main(guard, device, work, traffic, overlap);
  for (size_t i = 0; i < work->others.count; i++) {
    oc_timing other = oc_time_launches(guard, device, &work->others.items[i], traffic, overlap);
    oc_timing_add(guard, &timing, other, 1);
  }
  double least_ns = work->link_ns > work->floor_ns ? work->link_ns : work->floor_ns;
  if (least_ns > 0 && least_ns > (double)timing.time_ns)
    timing.time_ns = oc_round_up(guard, least_ns, "the time");
  if (work->gives.time_ns) timing.time_ns = work->time_ns;
  return timing;
}
