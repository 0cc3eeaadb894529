#ifndef WC_BASE_VERSION_H
#define WC_BASE_VERSION_H

#define WC_VERSION "0.2.0"

#endif
