(class_definition
  name: (type_identifier) @name) @definition.class

(multiclass_definition
  name: (type_identifier) @name) @definition.macro

(deftype_definition
  name: (type_identifier) @name) @definition.type

(def_definition
  name: (identifier) @name) @definition.constant

(defm_definition
  name: (identifier) @name) @definition.constant

(source_file
  (defvar_definition
    name: (identifier) @name) @definition.variable)

(defset_definition
  name: (identifier) @name) @definition.variable

(field_definition
  name: (field_identifier) @name) @definition.field

(parent
  name: (type_identifier) @name) @reference.class

(class_instance
  name: (type_identifier) @name) @reference.class
