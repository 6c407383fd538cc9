"""The gate that every action passes, its approvals and its log."""
