/* The SPI's pins, which are all on port B. */
#pragma once
#include "pins.h"

#define SS_PIN P(B, BY_CHIP(2, 0, 0))
#define MOSI_PIN P(B, BY_CHIP(3, 2, 2))
#define MISO_PIN P(B, BY_CHIP(4, 3, 3))
#define SCK_PIN P(B, BY_CHIP(5, 1, 1))

/* The CPOL and CPHA bits of SPI mode 0 to 3. */
#define MODE(number) ((number) << CPHA)
