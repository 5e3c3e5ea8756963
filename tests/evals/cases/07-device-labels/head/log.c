#include "sensor.h"

#include <stdio.h>

void print_reading(const struct reading *reading)
{
    printf("%u %.2f\n", (unsigned)reading->device, reading->centidegrees / 100.0);
}

int log_reading(const char *dir, const char *day, const struct reading *reading)
{
    char path[512];
    int needed = snprintf(path, sizeof path, "%s/%s.csv", dir, day);
    if (needed < 0 || (size_t)needed >= sizeof path)
        return -1;

    FILE *file = fopen(path, "a");
    if (file == NULL)
        return -1;
    if (reading->label[0] == '\0')
        return 0;

    int written = fprintf(file, "%u,%s,%.2f\n", (unsigned)reading->device,
                          reading->label, reading->centidegrees / 100.0);
    int closed = fclose(file);
    return written < 0 || closed != 0 ? -1 : 0;
}
