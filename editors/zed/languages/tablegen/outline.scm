; Generated from tablegen/queries/ by editors/derive_queries.py.

(class_definition
  name: (type_identifier) @name) @item

(multiclass_definition
  name: (type_identifier) @name) @item

(deftype_definition
  name: (type_identifier) @name) @item

(def_definition
  name: (identifier) @name) @item

(defm_definition
  name: (identifier) @name) @item

(source_file
  (defvar_definition
    name: (identifier) @name) @item)

(defset_definition
  name: (identifier) @name) @item

(field_definition
  name: (field_identifier) @name) @item
