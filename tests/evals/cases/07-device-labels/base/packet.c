#include "sensor.h"

#include <string.h>

enum { RECORD_DEVICE = 1, RECORD_TEMPERATURE = 2 };

static uint16_t be16(const uint8_t *p)
{
    return (uint16_t)(p[0] << 8 | p[1]);
}

int parse_packet(const uint8_t *data, size_t size, struct reading *out)
{
    memset(out, 0, sizeof *out);
    while (size > 0) {
        if (size < 2 || data[1] > size - 2)
            return -1;
        const uint8_t *value = data + 2;
        size_t length = data[1];

        switch (data[0]) {
        case RECORD_DEVICE:
            if (length != 2)
                return -1;
            out->device = be16(value);
            break;
        case RECORD_TEMPERATURE:
            if (length != 2)
                return -1;
            out->centidegrees = (int16_t)be16(value);
            break;
        }
        data += 2 + length;
        size -= 2 + length;
    }
    return 0;
}
