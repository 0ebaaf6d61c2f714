"""What this package lends to the others, beside its public names. Users should not import it."""

from kirkman.designs._balance import parameters
from kirkman.designs._costs import checked_costs, exact
from kirkman.designs._design import (
    MAX_POINTS,
    Block,
    as_design,
    design_from_incidence,
    html_table,
    incidence_of,
    summary_of,
)
from kirkman.designs._families.action import Action, generated
from kirkman.designs._families.algebra import divisors, linear_map
from kirkman.designs._families.existence import bruck_ryser_chowla, possible_parameters
from kirkman.designs._families.parameters import Parameters
from kirkman.designs._families.resolvable import longest_rounds, transversal_design
from kirkman.designs._fields import field_orders
from kirkman.designs._formats.block_lines import parse_block_rows
from kirkman.designs._formats.design_json import (
    SCHEDULE_FORMAT,
    SCHEDULE_VERSION,
    folded_keys,
    spelled,
)
from kirkman.designs._formats.doubts import Doubt
from kirkman.designs._formats.files import (
    design_from_json,
    file_format,
    parse_unheaded,
    told_format,
)
from kirkman.designs._formats.sheets.cells import (
    DATE,
    Label,
    checked_label,
    folded,
    guarded,
    heading,
    is_mark,
    is_rule,
    label,
    marked,
    tidy,
)
from kirkman.designs._formats.sheets.faults import Faults
from kirkman.designs._formats.sheets.lists import QUOTED, quoted, split_names, without_host_mark
from kirkman.designs._formats.sheets.rows import (
    MAX_COLUMNS,
    MAX_TYPED_BYTES,
    ROWS_ABOVE_HEADER,
    Row,
    read_rows,
    read_typed_text,
    split_rows,
)
from kirkman.designs._formats.sheets.schedule_files import read_sheet, schedule_in_rows
from kirkman.designs._formats.sheets.schedule_rows import LAYOUTS
from kirkman.designs._formats.sheets.schedule_text import TYPED_LAYOUT
from kirkman.designs._formats.sheets.seating import Byes, Hosts, ScheduleFile, is_empty_seat
from kirkman.designs._formats.source import (
    TABLE_SUFFIXES,
    counted,
    extension,
    read_source,
    source_name,
)
from kirkman.designs._formats.writing import design_lines, output_format
from kirkman.designs._geometry.planes import KINDS
from kirkman.designs._incidence import Incidence, Indices
from kirkman.designs._labels import as_list
from kirkman.designs._structure import parallel_classes, two_design
from kirkman.designs._symmetry.bliss import (
    MAX_INCIDENCES,
    LeviGraph,
    canonical_order,
    import_igraph_without_plots,
    orbits,
)
from kirkman.designs._symmetry.groups import (
    canonical_labelling,
    check_projective,
    count_automorphisms,
    line_orbits,
    on_blocks,
    on_labels,
    on_points,
    sympy_group,
)

__all__ = [
    "DATE",
    "KINDS",
    "LAYOUTS",
    "MAX_COLUMNS",
    "MAX_INCIDENCES",
    "MAX_POINTS",
    "MAX_TYPED_BYTES",
    "QUOTED",
    "ROWS_ABOVE_HEADER",
    "SCHEDULE_FORMAT",
    "SCHEDULE_VERSION",
    "TABLE_SUFFIXES",
    "TYPED_LAYOUT",
    "Action",
    "Block",
    "Byes",
    "Doubt",
    "Faults",
    "Hosts",
    "Incidence",
    "Indices",
    "Label",
    "LeviGraph",
    "Parameters",
    "Row",
    "ScheduleFile",
    "as_design",
    "as_list",
    "bruck_ryser_chowla",
    "canonical_labelling",
    "canonical_order",
    "check_projective",
    "checked_costs",
    "checked_label",
    "count_automorphisms",
    "counted",
    "design_from_incidence",
    "design_from_json",
    "design_lines",
    "divisors",
    "exact",
    "extension",
    "field_orders",
    "file_format",
    "folded",
    "folded_keys",
    "generated",
    "guarded",
    "heading",
    "html_table",
    "import_igraph_without_plots",
    "incidence_of",
    "is_empty_seat",
    "is_mark",
    "is_rule",
    "label",
    "line_orbits",
    "linear_map",
    "longest_rounds",
    "marked",
    "on_blocks",
    "on_labels",
    "on_points",
    "orbits",
    "output_format",
    "parallel_classes",
    "parameters",
    "parse_block_rows",
    "parse_unheaded",
    "possible_parameters",
    "quoted",
    "read_rows",
    "read_sheet",
    "read_source",
    "read_typed_text",
    "schedule_in_rows",
    "source_name",
    "spelled",
    "split_names",
    "split_rows",
    "summary_of",
    "sympy_group",
    "tidy",
    "told_format",
    "transversal_design",
    "two_design",
    "without_host_mark",
]
