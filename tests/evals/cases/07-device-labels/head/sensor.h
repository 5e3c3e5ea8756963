#ifndef SENSOR_H
#define SENSOR_H

#include <stddef.h>
#include <stdint.h>

#define LABEL_SIZE 32

struct reading {
    uint16_t device;
    int16_t centidegrees;
    char label[LABEL_SIZE];
};

/* Parses one UDP payload of (type, length, value) records. Returns 0 or -1. */
int parse_packet(const uint8_t *data, size_t size, struct reading *out);

void print_reading(const struct reading *reading);

/* Appends one CSV row to DIR/DAY.csv. Readings without a label are skipped.
 * Returns 0 or -1. */
int log_reading(const char *dir, const char *day, const struct reading *reading);

#endif
