#ifndef SENSOR_H
#define SENSOR_H

#include <stddef.h>
#include <stdint.h>

struct reading {
    uint16_t device;
    int16_t centidegrees;
};

/* Parses one UDP payload of (type, length, value) records. Returns 0 or -1. */
int parse_packet(const uint8_t *data, size_t size, struct reading *out);

void print_reading(const struct reading *reading);

#endif
