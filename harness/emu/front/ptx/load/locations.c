/* The `.loc` directives, which give each instruction its source line and its inline chain. */
#include "emu/front/ptx/load/body.h"

static ptx_location parse_place(ptx_parser *parser) {
  ptx_location place = {.file = ptx_parse_count(parser, UINT32_MAX)};
  place.line = ptx_parse_count(parser, UINT32_MAX);
  place.column = ptx_parse_count(parser, UINT32_MAX);
  return place;
}

uint32_t ptx_add_location(ptx_body *body, ptx_location place) {
  PTX_APPEND_KEPT(body->parser, body->function->locations, place);
  return body->function->locations.count - 1;
}

/* `inlined_at` repeats the latest `.loc` of the call, which has the rest of the chain. */
static uint32_t find_caller(ptx_body *body, ptx_location place) {
  enum { SEARCHED = 1 << 14 };
  const uint32_t count = body->function->locations.count;
  for (uint32_t i = count - 1; i > 0 && count - i < SEARCHED; i--) {
    const ptx_location *earlier = &body->function->locations.at[i];
    if (earlier->line == place.line && earlier->column == place.column &&
        earlier->file == place.file)
      return i;
  }
  return ptx_add_location(body, place);
}

void ptx_parse_location(ptx_body *body) {
  ptx_parser *parser = body->parser;
  ptx_location place = parse_place(parser);
  while (ptx_accept(parser, ','))
    if (ptx_accept_word(parser, "inlined_at"))
      place.inlined_at = find_caller(body, parse_place(parser));
    else if (ptx_accept_word(parser, "function_name")) {
      ptx_advance(parser);
      ptx_parse_offset(parser);
    } else
      ptx_refuse_token(parser, "function_name or inlined_at");
  if (!place.line) {
    place = body->function->locations.at[body->location];
    place.guessed = true;
  }
  body->location = ptx_add_location(body, place);
}
