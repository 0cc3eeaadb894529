/* The files in report/assets/, built into the program as strings. */
#ifndef WC_REPORT_ASSETS_H
#define WC_REPORT_ASSETS_H

/* The page, with a {{name}} for each part that report/html.c fills in. */
extern const char wc_asset_page_html[];

/* It goes into the page as it is, so it must hold no `<` or `&`: the page is also XML. */
extern const char wc_asset_page_css[];

#endif
