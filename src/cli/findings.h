/* What the driver found, folded and put in order, for a terminal, a script or a browser. */
#pragma once

#include "inquiry.h"

/* Prints the findings and writes the files that the options name. Returns the exit status. */
int findings_report(Inquiry *inquiry);
/* Prints the findings, if there are any. */
void findings_volunteer(const Inquiry *inquiry);

/* page.c: the HTML report. It takes the pictures out of `report`. */
void page_write(const Inquiry *inquiry, cJSON *report);

/* Warns of what the driver could not examine. False, after saying why, if it examined no frame at all. */
bool report_problems(const Inquiry *inquiry);
