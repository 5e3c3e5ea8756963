#include "sensor.h"

#include <stdio.h>

void print_reading(const struct reading *reading)
{
    printf("%u %.2f\n", (unsigned)reading->device, reading->centidegrees / 100.0);
}
