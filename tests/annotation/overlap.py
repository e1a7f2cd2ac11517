from dataclasses import replace

from annotation.deciding.overlap import Overlap, set_overlap


def ask_for(project, annotations):
    set_overlap(project, replace(Overlap.of(project), annotations_per_item=annotations), None)
