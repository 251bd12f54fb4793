;;; mlir-syntax.el --- Major modes for MLIR and TableGen -*- lexical-binding: t -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "30.1"))
;; SPDX-License-Identifier: MIT

;;; Commentary:

;; `mlir-ts-mode' and `tablegen-ts-mode' colour and indent by tree-sitter, and
;; have Eglot run `mlir-syntax lsp'.  `editors/install emacs' builds the grammars.

;;; Code:

(require 'treesit)
(require 'mlir-syntax-queries)

(defvar eglot-server-programs)

(defgroup mlir-syntax nil
  "MLIR and TableGen."
  :group 'languages)

(defcustom mlir-syntax-indent-offset 2
  "Columns for each level of indentation."
  :type 'natnum
  :safe #'natnump)

(defcustom mlir-syntax-start-server t
  "Whether to start Eglot, if `mlir-syntax' is on the variable `exec-path'."
  :type 'boolean)

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs
               '((mlir-ts-mode tablegen-ts-mode) "mlir-syntax" "lsp")
               :append))

(defun mlir-syntax--owner-start (_node parent &rest _)
  "Return the indentation's end on the first line of what has PARENT as a body."
  (save-excursion
    (goto-char (treesit-node-start
                (or (treesit-parent-until
                     parent
                     (lambda (node)
                       (not (member (treesit-node-type node)
                                    '("block" "region" "record_body"))))
                     t)
                    parent)))
    (back-to-indentation)
    (point)))

(defun mlir-syntax--open-bracket (_node _parent bol &rest _)
  "Return the indentation's end on the line of the bracket around BOL, if any."
  (save-excursion
    (when-let* ((bracket (nth 1 (syntax-ppss bol))))
      (goto-char bracket)
      (while (and (progn (back-to-indentation) t)
                  (setq bracket (nth 1 (syntax-ppss)))
                  (not (eq (char-after bracket) ?{)))
        (goto-char bracket))
      (point))))

(defun mlir-syntax--is-outdented (_node _parent bol &rest _)
  "Say whether the line at BOL lines up with the operation or record around it."
  (save-excursion
    (goto-char bol)
    (or (looking-at-p (rx (or (any "])}>^") "#-}" (seq "{" eol))))
        (and (derived-mode-p 'mlir-ts-mode)
             (looking-at-p (rx (or "case" "default" "do" "else" "then") (any " {")))))))

(defun mlir-syntax--is-broken (_node parent &rest _)
  "Say whether PARENT is in a text with a syntax error."
  (treesit-node-check (treesit-parser-root-node (treesit-node-parser parent)) 'has-error))

(defconst mlir-syntax--indent-rules
  '(((parent-is "\\`code_\\|block_comment") no-indent 0)
    ((and mlir-syntax--is-broken mlir-syntax--is-outdented mlir-syntax--open-bracket)
     mlir-syntax--open-bracket 0)
    ((and mlir-syntax--is-broken mlir-syntax--open-bracket)
     mlir-syntax--open-bracket mlir-syntax-indent-offset)
    ((parent-is "source_file\\|ERROR") column-0 0)
    (mlir-syntax--is-outdented mlir-syntax--owner-start 0)
    (catch-all mlir-syntax--owner-start mlir-syntax-indent-offset)))

(defun mlir-syntax--name (node)
  "Return the name that NODE defines."
  (treesit-node-text (or (treesit-node-child-by-field-name node "symbol")
                         (treesit-node-child-by-field-name node "name"))
                     t))

(defun mlir-syntax--set-up (language highlights definitions)
  "Use the grammar LANGUAGE, the queries HIGHLIGHTS, and the node types DEFINITIONS."
  (setq-local comment-start "// "
              comment-start-skip "//+ *"
              indent-tabs-mode nil
              electric-indent-chars (append "})]^" electric-indent-chars))
  (when (treesit-ready-p language)
    (treesit-parser-create language)
    (setq-local treesit-font-lock-settings
                (mapcan (lambda (query)
                          (treesit-font-lock-rules :language language :feature 'all :override t query))
                        highlights)
                treesit-font-lock-feature-list '((all))
                treesit-simple-indent-rules (list (cons language mlir-syntax--indent-rules))
                treesit-defun-type-regexp definitions
                treesit-defun-name-function #'mlir-syntax--name
                treesit-simple-imenu-settings `((nil ,definitions nil nil)))
    (treesit-major-mode-setup))
  (when (and mlir-syntax-start-server buffer-file-name (executable-find "mlir-syntax"))
    (eglot-ensure)))

(defvar mlir-ts-mode-syntax-table
  (let ((table (make-syntax-table)))
    (modify-syntax-entry ?/ ". 12" table)
    (modify-syntax-entry ?\n ">" table)
    (mapc (lambda (char) (modify-syntax-entry char "_" table)) "%^@!#$.")
    (mapc (lambda (char) (modify-syntax-entry char "." table)) "<>=+-*")
    table))

(defvar tablegen-ts-mode-syntax-table
  (let ((table (make-syntax-table mlir-ts-mode-syntax-table)))
    (modify-syntax-entry ?/ ". 124" table)
    (modify-syntax-entry ?* ". 23bn" table)
    (mapc (lambda (char) (modify-syntax-entry char "." table)) "#.^")
    table))

;;;###autoload
(define-derived-mode mlir-ts-mode prog-mode "MLIR"
  "Major mode for MLIR."
  (mlir-syntax--set-up 'mlir-syntax mlir-syntax-queries-mlir "\\`func_operation"))

;;;###autoload
(define-derived-mode tablegen-ts-mode prog-mode "TableGen"
  "Major mode for TableGen."
  (mlir-syntax--set-up 'tablegen-syntax mlir-syntax-queries-tablegen
                       (rx bos (or "class" "def" "defm" "multiclass") "_definition")))

;;;###autoload
(add-to-list 'auto-mode-alist '("\\.\\(?:mlir\\|ttir\\|ttgir\\)\\'" . mlir-ts-mode))
;;;###autoload
(add-to-list 'auto-mode-alist '("\\.td\\'" . tablegen-ts-mode))

(provide 'mlir-syntax)
;;; mlir-syntax.el ends here
