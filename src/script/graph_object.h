/* The graph that a rule finds among an op's attributes. */
#ifndef OC_GRAPH_OBJECT_H
#define OC_GRAPH_OBJECT_H

#include "script/script.h"

void oc_define_graph_type(oc_script *script);

#endif
