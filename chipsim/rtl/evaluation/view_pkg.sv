// The board as one side sees it, so that every term is written once, for pawns that move up.
package view_pkg;
  import plywire_pkg::*;
  import evaluation_pkg::*;

  // A rank of a plane, or one bit for each file.
  typedef logic [7:0] line_t;

  function automatic plane_t facing(plane_t plane, logic black);
    plane_t turned;
    for (int rank = 0; rank < 8; rank++) turned[8*rank+:8] = plane[8*(7-rank)+:8];
    return black ? turned : plane;
  endfunction

  function automatic plane_t beside(plane_t plane);
    return (plane & {8{8'hfe}}) >> 1 | (plane & {8{8'h7f}}) << 1;
  endfunction

  function automatic plane_t ahead(plane_t plane);
    plane_t near = plane << 8 | plane << 16;
    plane_t half = near | near << 16;
    return half | half << 32;
  endfunction

  function automatic plane_t behind(plane_t plane);
    plane_t near = plane >> 8 | plane >> 16;
    plane_t half = near | near >> 16;
    return half | half >> 32;
  endfunction

  function automatic line_t files_of(plane_t plane);
    return line_t'(plane | behind(plane));
  endfunction

  // One file of a plane, with a bit for each rank.
  function automatic line_t on_file(plane_t plane, int file);
    line_t line;
    for (int rank = 0; rank < 8; rank++) line[rank] = plane[8*rank+file];
    return line;
  endfunction

  // The pawns that no pawn can stop. Of two on a file, only the first counts.
  function automatic plane_t passed_of(plane_t own, plane_t enemy);
    return own & ~behind(own | enemy | beside(enemy));
  endfunction

  // The place of a line's only bit.
  function automatic logic [2:0] place_of(line_t line);
    return {|(line & 8'hf0), |(line & 8'hcc), |(line & 8'haa)};
  endfunction

  // The square of a plane's only piece.
  function automatic square_t square_in(plane_t plane);
    line_t ranks;
    for (int rank = 0; rank < 8; rank++) ranks[rank] = |plane[8*rank+:8];
    return {place_of(ranks), place_of(files_of(plane))};
  endfunction

  // The first of the three files that matter to a king.
  function automatic logic [2:0] first_king_file(logic [2:0] file);
    return file == 0 ? 3'd0 : file == 7 ? 3'd5 : file - 3'd1;
  endfunction

  function automatic logic [2:0] gap(logic [2:0] one, logic [2:0] other);
    return one > other ? one - other : other - one;
  endfunction

  // In king's steps.
  function automatic logic [2:0] distance(square_t one, square_t other);
    logic [2:0] across = gap(one[2:0], other[2:0]);
    logic [2:0] along = gap(one[5:3], other[5:3]);
    return across > along ? across : along;
  endfunction

  function automatic count_t count_line(line_t line);
    return count_t'($countones(line));
  endfunction

  function automatic count_t count_plane(plane_t plane);
    return count_t'($countones(plane));
  endfunction

  function automatic count_t [7:0] count_by_rank(plane_t plane);
    count_t [7:0] counts;
    for (int rank = 0; rank < 8; rank++) counts[rank] = count_line(plane[8*rank+:8]);
    return counts;
  endfunction
endpackage
