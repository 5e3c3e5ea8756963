CFLAGS = -std=c11 -Wall -Wextra -O2

libsensor.a: packet.o log.o
	$(AR) rcs $@ $^

packet.o log.o: sensor.h
