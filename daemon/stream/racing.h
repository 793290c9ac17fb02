/* A reader may race with a frame thread by design, and discard what it read if the writer got there
 * first. These tell ThreadSanitizer so. */
#pragma once

#ifdef __SANITIZE_THREAD__
void AnnotateIgnoreReadsBegin(const char *file, int line);
void AnnotateIgnoreReadsEnd(const char *file, int line);
#define BEGIN_RACING_READS() AnnotateIgnoreReadsBegin(__FILE__, __LINE__)
#define END_RACING_READS() AnnotateIgnoreReadsEnd(__FILE__, __LINE__)
#else
#define BEGIN_RACING_READS()
#define END_RACING_READS()
#endif
